"""The local model, which the table of words is distilled from and the adapter is trained on."""

from typing import Any

NAME = "ibm-granite/granite-embedding-107m-multilingual"
REVISION = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"


def load() -> tuple[Any, Any]:
    """Returns its tokenizer and its model."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(NAME, revision=REVISION, dtype=torch.float32, add_pooling_layer=False)
    return AutoTokenizer.from_pretrained(NAME, revision=REVISION), model.eval().requires_grad_(False)
