"""A low-rank adapter that makes the local model read sentences and pairs for the judge."""

import logging
import struct
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional

import encoder
from network import Floats, Rows

RANK = 8
SCALE = 2.0
MAX_TOKENS = 48  # of a sentence
BATCH = 32
RATE = 1.5e-3
BEGIN, PAD, END = 0, 1, 2

Tokens = list[int]


class LowRank(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, dense: Any) -> None:
        super().__init__()
        self.dense = (dense,)  # in a tuple, so that it is no part of this module
        self.a = torch.nn.Parameter(torch.randn(RANK, dense.in_features) / dense.in_features**0.5)
        self.b = torch.nn.Parameter(torch.zeros(dense.out_features, RANK))

    def forward(self, x: Any) -> Any:
        return self.dense[0](x).addmm_(x @ self.a.T, self.b.T, alpha=SCALE)


class Adapter(torch.nn.Module):  # type: ignore[misc]
    """The model with its own weights frozen, and a head on the mean of its last states."""

    def __init__(self, outputs: int) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.tokenizer, model = encoder.load()
        self.frozen = (model,)
        self.layers = torch.nn.ModuleList()
        for layer in model.encoder.layer:
            heads = layer.attention.self
            matrices = heads.query, heads.key, heads.value, layer.attention.output.dense, layer.intermediate.dense, layer.output.dense
            self.layers.append(torch.nn.ModuleList(LowRank(dense) for dense in matrices))
        self.marks = torch.nn.Parameter(torch.zeros(4, model.config.hidden_size))
        self.head = torch.nn.Linear(model.config.hidden_size, outputs)
        torch.nn.init.zeros_(self.head.weight)

    def tokens(self, *columns: Sequence[str]) -> list[Tokens]:
        """Returns the input for each row of one column of sentences, or of two, which are read in lower case."""
        texts = [[text.lower() if len(columns) == 2 else text for text in column] for column in columns]
        pieces = [self.tokenizer(column, add_special_tokens=False, verbose=False)["input_ids"] for column in texts]
        return [[BEGIN] + [t for part in row for t in [*part[:MAX_TOKENS], END]] for row in zip(*pieces, strict=True)]

    def forward(self, batch: list[Tokens]) -> Any:
        model, length = self.frozen[0], max(map(len, batch))
        ids = torch.tensor([row + [PAD] * (length - len(row)) for row in batch])
        mask = ids != PAD
        words = model.embeddings.word_embeddings(ids)
        if batch[0].count(END) == 2:
            words = words + self.marks[torch.tensor([marks_of(row) + [0] * (length - len(row)) for row in batch])]
        x = model.embeddings(inputs_embeds=words).flatten(0, 1)
        for layer, (query, key, value, mixed, wide, narrow) in zip(model.encoder.layer, self.layers, strict=True):
            q, k, v = (m(x).view(len(batch), length, model.config.num_attention_heads, -1).transpose(1, 2) for m in (query, key, value))
            attended = functional.scaled_dot_product_attention(q, k, v, mask[:, None, None, :]).transpose(1, 2).reshape(x.shape)
            x = layer.attention.output.LayerNorm(x + mixed(attended))
            x = layer.output.LayerNorm(x + narrow(functional.gelu(wide(x))))
        return self.head((x.view(len(batch), length, -1) * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))

    def fit(self, inputs: list[Tokens], shown: Floats, epochs: int, loss: Callable[[Any, Rows], Any]) -> None:
        """shown says how often an epoch has each input, on average."""
        random = np.random.default_rng(0)
        steps = []
        for _ in range(epochs):
            rows = np.repeat(np.arange(len(shown)), (shown + random.random(len(shown))).astype(int))
            batches = by_length(inputs, random.permutation(rows))
            steps += [batches[i] for i in random.permutation(len(batches))]
        optimizer = torch.optim.AdamW(self.parameters(), weight_decay=0.01, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, total_steps=len(steps), pct_start=0.08, anneal_strategy="linear")
        losses = []
        for batch in steps:
            optimizer.zero_grad()
            error = loss(self([inputs[i] for i in batch]), batch)
            error.backward()
            losses.append(error.item())
            if len(losses) % 100 == 0:
                logging.info("step %d of %d: loss %.3f", len(losses), len(steps), np.mean(losses[-100:]))
            torch.nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimizer.step()
            schedule.step()

    def scores(self, inputs: list[Tokens]) -> Floats:
        scores = np.zeros((len(inputs), self.head.out_features), np.float32)
        with torch.no_grad():
            for batch in by_length(inputs, np.arange(len(inputs))):
                scores[batch] = self([inputs[i] for i in batch]).numpy()
        return scores

    def encode(self) -> bytes:
        """Each matrix is its two sizes, a scale, and then signed bytes. The marks, the head and its bias come last."""

        def matrix(values: Any) -> bytes:
            scale = float(values.abs().max()) / 127 or 1.0
            return struct.pack("<2If", *values.shape, scale) + bytes((values / scale).round().to(torch.int8).numpy().tobytes())

        with torch.no_grad():
            updates = [part for layer in self.layers for m in layer for part in (m.a, SCALE * m.b)]
            return b"".join(map(matrix, [*updates, self.marks, self.head.weight, self.head.bias[None]]))


def marks_of(pair: Tokens) -> list[int]:
    """Gives each token a mark for its side, and for whether the other side has it too."""
    older, newer = pair[: pair.index(END) + 1], pair[pair.index(END) + 1 :]
    return [int(t in newer) for t in older] + [2 + int(t in older) for t in newer]


def by_length(inputs: list[Tokens], rows: Rows) -> list[Rows]:
    """Makes batches that need little padding."""
    rows = rows[np.argsort([len(inputs[i]) for i in rows], kind="stable")]
    return list(np.array_split(rows, max(1, len(rows) // BATCH)))
