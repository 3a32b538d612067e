"""The built-in networks: fitting one, and writing it as the judge reads it."""

import struct
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float32]
Rows = NDArray[np.int64]

# A hash that fewer authors use is left out, so that nothing is learned of one person's own words.
LEAST_AUTHORS = 3


@dataclass(frozen=True)
class Shape:
    rows: int
    width: int
    hidden: int
    outputs: int
    epochs: int
    decay: float
    dropout: float


@dataclass(frozen=True)
class Inputs:
    """The features of many examples. A row of bag has a weight for each of an example's hashes."""

    bag: Any
    numbers: Floats

    @staticmethod
    def of(features: Iterable[Any], rows: int) -> "Inputs":
        hashes, numbers = [], []
        for f in features:
            hashes.append(np.array(f["hashes"], np.int64) % rows)
            numbers.append(np.array(f["numbers"], np.float32))
        sizes = np.array([len(h) for h in hashes])
        weights = np.repeat(1 / np.sqrt(sizes), sizes).astype(np.float32)
        bag = sparse.csr_matrix((weights, np.concatenate(hashes), np.r_[0, np.cumsum(sizes)]), (len(sizes), rows))
        return Inputs(bag, np.stack(numbers))

    def __getitem__(self, rows: Rows) -> "Inputs":
        return Inputs(self.bag[rows], self.numbers[rows])


def widely_used(inputs: Inputs, authors: Sequence[str]) -> NDArray[np.bool_]:
    """Says which rows of the table enough authors use."""
    _, owner = np.unique(authors, return_inverse=True)
    by_author = sparse.csr_matrix((np.ones(len(owner), np.float32), (owner, np.arange(len(owner)))))
    used: NDArray[np.bool_] = (by_author @ inputs.bag).getnnz(0) >= LEAST_AUTHORS
    return used


class Network(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, shape: Shape, numbers: int, used: NDArray[np.bool_]) -> None:
        super().__init__()
        self.shape, self.used = shape, used
        self.table = torch.nn.Parameter(0.01 * torch.randn(int(used.sum()), shape.width))
        self.hidden = torch.nn.Linear(shape.width + numbers, shape.hidden)
        self.output = torch.nn.Linear(shape.hidden, shape.outputs)
        self.direct = torch.nn.Linear(shape.width + numbers, shape.outputs)

    def head(self, sums: Any, numbers: Floats) -> Any:
        x = torch.cat([sums, torch.from_numpy(numbers)], 1)
        hidden = torch.nn.functional.dropout(torch.relu(self.hidden(x)), self.shape.dropout, self.training)
        return self.output(hidden) + self.direct(x)

    def scores(self, inputs: Inputs) -> Floats:
        with torch.no_grad():
            scores: Floats = self.eval().head(torch.from_numpy(inputs.bag[:, self.used] @ self.table.numpy()), inputs.numbers).numpy()
        return scores

    def encode(self) -> bytes:
        table = np.zeros((self.shape.rows, self.shape.width), np.float32)
        table[self.used] = self.table.detach().numpy()
        scale = float(np.abs(table).max()) / 127
        numbers = self.hidden.in_features - self.shape.width
        sizes = struct.pack("<5If", self.shape.rows, self.shape.width, numbers, self.shape.hidden, self.shape.outputs, scale)
        layers = [torch.cat([x.weight, x.bias[:, None]], 1).detach().numpy() for x in (self.hidden, self.output, self.direct)]
        return sizes + np.round(table / scale).astype(np.int8).tobytes() + b"".join(x.astype("<f4").tobytes() for x in layers)


def fit(shape: Shape, inputs: Inputs, rows: Rows, authors: Sequence[str], loss: Callable[[Any, Rows], Any]) -> Network:
    """Trains on some rows of the inputs. loss gives that of the scores of some rows."""
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    net = Network(shape, inputs.numbers.shape[1], widely_used(inputs[rows], [authors[i] for i in rows]))
    bag = inputs.bag[:, net.used]
    batches = max(1, len(rows) // 512)
    layers = [p for p in net.parameters() if p is not net.table]
    optimizer = torch.optim.AdamW([{"params": [net.table], "weight_decay": shape.decay, "eps": 1e-5}, {"params": layers}], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, [0.02, 0.01], total_steps=shape.epochs * batches, pct_start=0.1)
    for _ in range(shape.epochs):
        for batch in np.array_split(random.permutation(rows), batches):
            part = bag[batch]
            part.data *= (random.random(part.nnz, np.float32) >= shape.dropout) / np.float32(1 - shape.dropout)
            # SciPy multiplies sparse matrices far faster than torch does.
            sums = torch.from_numpy(part @ net.table.detach().numpy()).requires_grad_()
            optimizer.zero_grad()
            loss(net.head(sums, inputs.numbers[batch]), batch).backward()
            net.table.grad = torch.from_numpy(part.T @ sums.grad.numpy())
            optimizer.step()
            schedule.step()
    return net
