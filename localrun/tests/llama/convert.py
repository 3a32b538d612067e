"""Converts a Llama or a BERT from Hugging Face's layout to GGUF, for llama.cpp's server.

    convert.py FOLDER OUTPUT

llama.cpp's own converter is not in conda-forge's package, and needs PyTorch. This one knows only the two models of the test.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray


def tensors(folder: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Yields the weights of a safetensors file, whose own library needs PyTorch for bfloat16."""
    data = (folder / "model.safetensors").read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    for name, entry in json.loads(data[8:start]).items():
        if entry.get("dtype") in ("BF16", "F32") and not name.startswith("pooler."):
            raw = data[start + entry["data_offsets"][0] : start + entry["data_offsets"][1]]
            bits = np.frombuffer(raw, "<u2").astype("<u4") << 16 if entry["dtype"] == "BF16" else np.frombuffer(raw, "<u4")
            yield name, bits.view(np.float32).reshape(entry["shape"])


def describe_llama(out: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(out)


def describe_bert(out: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    out.add_layer_norm_eps(config["layer_norm_eps"])
    out.add_causal_attention(False)
    out.add_pooling_type(gguf.PoolingType.MEAN)
    out.add_token_type_count(config["type_vocab_size"])
    tokens = (folder / "vocab.txt").read_text("utf-8").removesuffix("\n").split("\n")
    special = {token for token in tokens if token.startswith("[") and token.endswith("]")}
    out.add_tokenizer_model("bert")
    # llama.cpp marks the start of a word, where WordPiece marks the rest.
    out.add_token_list([token if token in special else token[2:] if token.startswith("##") else "▁" + token for token in tokens])
    out.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])


def convert(folder: Path, output: Path) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    kind = config["model_type"]
    architecture, describe = {"llama": (gguf.MODEL_ARCH.LLAMA, describe_llama), "bert": (gguf.MODEL_ARCH.BERT, describe_bert)}[kind]
    out = gguf.GGUFWriter(output, kind)
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    describe(out, folder, config)
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for name, stored in tensors(folder):
        weights, form = stored, gguf.GGMLQuantizationType.F32
        if name.endswith(("q_proj.weight", "k_proj.weight")):  # llama.cpp rotates neighbouring pairs, and not halves
            half = config["hidden_size"] // config["num_attention_heads"] // 2
            weights = stored.reshape(-1, 2, half, stored.shape[1]).swapaxes(1, 2).reshape(stored.shape)
        if weights.ndim == 2 and not name.startswith("embeddings."):
            form = gguf.GGMLQuantizationType.Q8_0
        out.add_tensor(names.get_name(name, (".weight", ".bias")) or name, gguf.quantize(weights, form), raw_dtype=form)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
