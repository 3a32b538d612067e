"""Sentences, and the network that says whether one is lasting and whether it prescribes something."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy import special

import network
import variations
from corpus import DATA, LASTING, LETTERS, NOTHING, TASK, UNCLEAR, Corpus, Prompt, Span, author_of, table
from network import Floats, Inputs, Network, Rows, Shape

SHAPE = Shape(rows=1 << 17, width=4, hidden=32, outputs=2, epochs=5, decay=0.5, dropout=0.5)

# How much an example of each origin counts, beside a sentence of a real prompt.
WEIGHTS = {"prompt": 1.0, "sentence": 0.6, "family": 0.1, "varied": 0.5, "chat": 0.2, "talk": 0.03, "rule": 0.12, "record": 0.3}
# How often an epoch shows the adapter one that was written.
SHOWN = {"sentence": 0.55, "family": 0.12, "chat": 0.5, "talk": 0.12, "varied": 0.3, "rule": 0.15, "record": 0.5}

# For each label, what the two outputs should be. An unclear sentence is a little of both.
TARGETS = np.array([[0, 0], [0, 0.7], [0.3, 1], [1, 1]], np.float32)

# Far more of what was written lasts than of real prompts. Training adds this to its log odds, so that a network learns
# its wording and not its share. A variation says outright how long it holds, and gets none.
# The built-in network gets less, since with more it drops plain rules.
BUILT_IN_ODDS = np.array([0.5, 0], np.float32)
ADAPTER_ODDS = np.array([1.5, 0.75], np.float32)

RULES_PER_AUTHOR = 40


@dataclass(frozen=True)
class Example:
    text: str
    labels: list[int]  # one from each labelling
    origin: str
    author: str  # each written family, chat or talk counts as an author of its own
    prompt: int = -1  # its place among the corpus's prompts


def label_of(sentence: str, spans: list[Span]) -> int:
    """Returns the highest label of the spans that a sentence mostly overlaps."""

    def triples(text: str) -> set[str]:
        text = re.sub(r"\W", "", text)
        return {text[i : i + 3] for i in range(max(1, len(text) - 2))}

    mine = triples(sentence)
    return max((s.label for s in spans if len(mine & (theirs := triples(s.text))) > 0.6 * min(len(mine), len(theirs))), default=NOTHING)


def written(corpus: Corpus) -> Iterator[Example]:
    chance = random.Random(0)
    for i, f in enumerate(corpus.families):
        label = LASTING if f.kind == "lasting" else TASK
        # A statement beside a lasting one need not last, and a task's goal may set a value.
        for texts, of in ([f.old, *f.reverses, *f.restates], label), (f.amends + f.beside, min(label, UNCLEAR)), (f.remarks + f.goals, NOTHING):
            yield from (Example(text, [of], "family", f"family {i}") for text in texts)
        text, label = variations.scoped(f.old, chance)
        yield Example(text, [label], "varied", f"family {i}")
    for i, row in enumerate(table(DATA / "sentences.tsv")):  # each four are on one subject
        yield Example(row["text"], [LETTERS[row["label"]]], "sentence", f"sentences {i // 4}")
    for chat in corpus.chats:
        for e in chat["events"]:
            if e["role"] == "user":
                label = LASTING if e["id"] in chat["lasting"] else TASK if e["id"] in chat["active"] + chat["stale"] else NOTHING
                yield Example(e["text"], [label], "chat", chat["id"])
    for i, talk in enumerate(corpus.talks):
        yield from (Example(line.text, [line.label], "talk", f"talk {i}") for line in talk)
    for repo, lines in corpus.rule_files.items():
        rules = sorted({line for line in lines if re.fullmatch(r"[-*] [^:：|]{25,160}", line)})
        for text in random.Random(0).sample(rules, min(RULES_PER_AUTHOR, len(rules))):
            yield Example(text[2:], [LASTING], "rule", author_of(repo))
    for record in corpus.records:
        for text in re.findall(r"\bWe (?:will|have decided|agreed)\b[^.]{15,160}\.", record["text"])[:1]:
            yield Example(text, [LASTING], "record", record["log"])


class Sentences:
    """Every labelled sentence."""

    epochs = 3  # of the adapter

    def __init__(self, corpus: Corpus) -> None:
        self.prompts: list[Prompt] = corpus.prompts
        self.examples: list[Example] = []
        self.inputs = Inputs.of(self.read(corpus), SHAPE.rows)
        self.authors = [e.author for e in self.examples]
        self.targets = np.array([TARGETS[e.labels].mean(0) for e in self.examples])
        self.prompt = np.array([e.prompt for e in self.examples])
        self.tests = np.array([e.prompt >= 0 and self.prompts[e.prompt].test for e in self.examples])
        self.weights = self.weigh()
        self.written = np.array([e.origin not in ("prompt", "varied") for e in self.examples])

    def read(self, corpus: Corpus) -> Iterator[Any]:
        for i, (p, found) in enumerate(zip(self.prompts, corpus.features("sentences", (p.text for p in self.prompts)), strict=True)):
            for s in found:
                self.examples.append(Example(s["text"], [label_of(s["text"], spans) for spans in p.readings], "prompt", author_of(p.repo), i))
                yield s
        others = list(written(corpus))
        for e, found in zip(others, corpus.features("sentences", (e.text for e in others)), strict=True):
            for s in found if len(found) == 1 or e.labels == [NOTHING] else []:  # of several, it is not known which one states it
                self.examples.append(Example(s["text"], e.labels, e.origin, e.author))
                yield s

    def weigh(self) -> Floats:
        """An author with thousands of sentences, and a sentence that is often repeated, count for less."""
        _, author, sizes = np.unique(self.authors, return_inverse=True, return_counts=True)
        _, text, repeats = np.unique([hash((e.author, e.text)) for e in self.examples], return_inverse=True, return_counts=True)
        by_origin = np.array([WEIGHTS[e.origin] for e in self.examples])
        weights: Floats = (by_origin * np.minimum(1, (2000 / sizes[author]) ** 0.5) / repeats[text] ** 0.5).astype(np.float32)
        return weights

    def loss(self, scores: Any, rows: Rows) -> Any:
        targets, weights = torch.from_numpy(self.targets[rows]), torch.from_numpy(self.weights[rows])
        scores = scores + torch.from_numpy(np.outer(self.written[rows], BUILT_IN_ODDS))
        return torch.nn.functional.binary_cross_entropy_with_logits(scores, targets, weights[:, None])

    def fit(self, rows: Rows) -> Network:
        return network.fit(SHAPE, self.inputs, rows[self.weights[rows] > 0], self.authors, self.loss)

    def shown(self, built_in: Floats) -> Floats:
        """Returns how often an epoch shows the adapter each sentence: of the many that are nothing, mostly the hard ones."""
        worth = special.expit(built_in).sum(1)
        labels = np.array([max(e.labels) for e in self.examples])
        real = np.choose(labels, [np.minimum(1, 0.08 + 2 * worth), 0.6, 0.9, 1.3]) * self.weights**0.5
        times: Floats = np.where(self.prompt >= 0, real, [SHOWN.get(e.origin, 0) for e in self.examples])
        return times

    def columns(self) -> list[list[str]]:
        return [[e.text for e in self.examples]]

    def even_loss(self, scores: Any, rows: Rows) -> Any:
        scores = scores + torch.from_numpy(np.outer(self.written[rows], ADAPTER_ODDS))
        return torch.nn.functional.binary_cross_entropy_with_logits(scores, torch.from_numpy(self.targets[rows]))
