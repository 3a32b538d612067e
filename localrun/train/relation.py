"""Pairs of statements, and the network that says what the newer does to the older."""

import hashlib
import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from scipy import special

import network
import variations
from corpus import AMENDS, DATA, NONE, RESTATES, REVERSES, Corpus, Family, Line, author_of
from network import Floats, Inputs, Network, Rows, Shape

SHAPE = Shape(rows=1 << 16, width=12, hidden=96, outputs=4, epochs=4, decay=2.0, dropout=0.25)

LETTERS = {"-": NONE, "S": RESTATES, "A": AMENDS, "R": REVERSES}

# How much a pair of each origin counts. A derived one is of two sentences that were each written against a third.
WEIGHTS = {"prompt": 1.0, "family": 1.0, "derived": 0.5, "varied": 0.7, "named": 0.7, "chat": 2.0, "talk": 1.5}
# How often an epoch shows the adapter one, at most.
SHOWN = {"prompt": 0.7, "family": 0.5, "derived": 0.12, "varied": 0.08, "named": 0.4, "chat": 1.3, "talk": 1.2}

# A real sentence is set against some five times as many memories as a written one, and the judge lowers its odds by that.
DOUBT = np.log([1, 1, 5, 5], dtype=np.float32)


@dataclass(frozen=True)
class Pair:
    older: str
    newer: str
    label: int
    origin: str
    author: str


def digest(sentence: str) -> str:
    return hashlib.sha1(sentence.encode(errors="replace")).hexdigest()[:10]


def of_family(f: Family, stranger: Family, author: str, chance: random.Random) -> Iterator[Pair]:
    for texts, label in (f.reverses, REVERSES), (f.amends, AMENDS), (f.restates, RESTATES), (f.beside + f.remarks + f.goals, NONE):
        yield from (Pair(f.old, text, label, "family", author) for text in texts)
    old = [f.old]
    for olders, newers, label, count in (
        (f.restates, f.reverses, REVERSES, 4),
        (f.reverses, old, REVERSES, 2),
        (f.restates, f.amends, AMENDS, 1),
        (f.restates, old, RESTATES, 1),
        (f.beside, old + f.reverses, NONE, 4),
        (f.restates + f.reverses, f.beside, NONE, 3),
        (f.restates + f.reverses, f.remarks, NONE, 2),
        (f.beside[:1], f.beside[1:], NONE, 2),
        (old + f.restates, stranger.reverses, NONE, 3),
        (old + f.reverses, stranger.sentences(), NONE, 5),
    ):
        pairs = list(itertools.product(olders, newers))
        yield from (Pair(a, b, label, "derived", author) for a, b in chance.sample(pairs, min(count, len(pairs))))


def of_chat(chat: Any) -> Iterator[Pair]:
    """Sets each turn of a user against the earlier statements that still hold."""
    labels = {(old, new): REVERSES for new, old in chat["supersedes"]} | {(old, new): AMENDS for new, old in chat["amends"]}
    labels |= {pair: RESTATES for a, others in chat["equivalent"].items() for b in others for pair in ((a, b), (b, a))}
    stated = {*chat["lasting"], *chat["active"], *chat["stale"]}
    holding: list[Any] = []
    for e in chat["events"]:
        if e["role"] != "user":
            continue
        for old in holding:
            # It is not recorded which of the stale statements repeat each other.
            if (old["id"], e["id"]) in labels or old["id"] not in chat["stale"] or e["id"] not in chat["stale"]:
                yield Pair(old["text"], e["text"], labels.get((old["id"], e["id"]), NONE), "chat", chat["id"])
        holding = [old for old in holding if labels.get((old["id"], e["id"])) != REVERSES] + [e] * (e["id"] in stated)


def of_talk(talk: list[Line], author: str) -> Iterator[Pair]:
    """Sets each line against the earlier statements that still hold."""
    holding: list[Line] = []
    for line in talk:
        for old in holding:
            # What is done to a statement is not always marked on its restatement.
            if old.name in line.does or not line.does.keys() & old.does.keys():
                yield Pair(old.text, line.text, line.does.get(old.name, NONE), "talk", author)
        holding = [old for old in holding if line.does.get(old.name) != REVERSES] + [line] * bool(line.name)


def of_prompts(sentences: list[str]) -> Iterator[Pair]:
    """Reads the labels on pairs of real sentences, which it finds among those given."""
    known = {digest(s): s for s in sentences}
    for line in (DATA / "pairs.txt").read_text().splitlines():
        first, *rest = line.split()
        if not rest:
            author = author_of(first)
        elif first in known and rest[0] in known:
            yield Pair(known[first], known[rest[0]], LETTERS[rest[1]], "prompt", author)


class Pairs:
    """Every labelled pair."""

    epochs = 5  # of the adapter

    def __init__(self, corpus: Corpus, sentences: list[str]) -> None:
        chance, families = random.Random(0), corpus.families
        self.pairs = [p for i, f in enumerate(families) for p in of_family(f, families[i - 7], f"family {i}", chance)]
        for i, f in enumerate(families):
            self.pairs += [Pair(*made, "varied", f"family {i}") for made in variations.of(f, chance)]
        self.pairs += [p for i, talk in enumerate(corpus.talks) for p in of_talk(talk, f"talk {i}")]
        self.pairs += [p for chat in corpus.chats for p in of_chat(chat)] + list(of_prompts(sentences))
        statements = [(text, f"family {i}") for i, f in enumerate(families) for text in (f.old, *f.restates)]
        statements += [(line.text, f"talk {i}") for i, talk in enumerate(corpus.talks) for line in talk if line.name and not line.does]
        for vary in variations.given_up, variations.other_amount:
            self.pairs += [Pair(*made, "named", author) for text, author in statements for made in vary(text, chance)]
        # What is overheard is stored without its full stop.
        self.pairs = [replace(p, older=p.older.rstrip(".。")) if chance.random() < 0.7 else p for p in self.pairs]
        self.inputs = Inputs.of(corpus.features("pairs", ((p.older, p.newer) for p in self.pairs)), SHAPE.rows)
        self.authors = [p.author for p in self.pairs]
        self.origins = np.array([p.origin for p in self.pairs])
        self.tests = np.zeros(len(self.pairs), bool)  # none has a sentence of the random stratum
        self.labels = np.array([p.label for p in self.pairs])
        self.doubt = np.outer(self.origins == "prompt", DOUBT)
        self.weights = np.array([WEIGHTS[p.origin] for p in self.pairs], np.float32)

    def loss(self, scores: Any, rows: Rows) -> Any:
        losses = torch.nn.functional.cross_entropy(scores - torch.from_numpy(self.doubt[rows]), torch.from_numpy(self.labels[rows]), reduction="none")
        return (losses * torch.from_numpy(self.weights[rows])).mean()

    def fit(self, rows: Rows) -> Network:
        return network.fit(SHAPE, self.inputs, rows, self.authors, self.loss)

    def shown(self, built_in: Floats) -> Floats:
        """Returns how often an epoch shows the adapter each pair: of those that do nothing, mostly the hard ones."""
        hard = 1 - special.softmax(built_in, 1)[:, NONE]
        times: Floats = np.where(self.labels == NONE, np.minimum(1, 0.15 + 1.3 * hard), 1 + (self.origins == "prompt"))
        times *= [SHOWN[origin] for origin in self.origins]
        return times

    def columns(self) -> list[list[str]]:
        return [[p.older for p in self.pairs], [p.newer for p in self.pairs]]

    def even_loss(self, scores: Any, rows: Rows) -> Any:
        return torch.nn.functional.cross_entropy(scores, torch.from_numpy(self.labels[rows]), label_smoothing=0.01)
