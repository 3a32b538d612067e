"""Fits the weights by which the support agent judges whether a section answers a ticket. `make train-support` runs it.

One model reads words alone, and one meaning too. Each ranks a ticket's candidates by a softmax, and then gives the chance that
the draft for the first has the answer. Its threshold comes from tickets whose help centre was left out of the fit.
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

WEIGHTS = Path(__file__).parents[2] / "shared/agent/support/answer/weights.json"

# For the model that reads words alone, and for the one that reads meaning too.
RANK = {False: ["words", "topic_words", "article_words", "article_coverage", "article_size"], True: ["words", "article_coverage", "article_size", "meaning"]}
OF_ANY = ["share", "library_size", "attempt", "whether", "for_staff"]
ANSWERS = {False: [*OF_ANY, "words", "coverage", "topic_coverage"], True: [*OF_ANY, "article_words", "meaning", "rivals"]}

MAX_LIKELY, LIKELY = 4, 0.02  # as in excerpt.go
DECAY = 0.003  # pulls each weight towards 0
# The share of tickets that may get a wrong draft. The target is 5%, and new tickets must meet it too.
MOST_WRONG = {"public": 0.02, "cut down": 0.025, "small": 0.05}

Floats = NDArray[np.float64]
Weights = dict[str, float]


@dataclass(frozen=True)
class Ticket:
    centre: str
    library: str  # a key of MOST_WRONG
    answerable: bool
    candidates: list[dict[str, Any]]

    def signals(self, names: list[str]) -> Floats:
        return np.array([[c["signals"][name] for name in names] for c in self.candidates], float)


@dataclass(frozen=True)
class Model:
    rank: Weights
    answers: Weights

    def judge(self, ticket: Ticket) -> tuple[float, bool]:
        """Returns the chance that the draft is right, or 0 if the agent would make none, and whether it is."""
        if not ticket.candidates:
            return 0, False
        draft = draft_of(self.rank, ticket)
        logit = sum(weight * draft.signals[name] for name, weight in self.answers.items())
        return 0 if draft.ruled_out else float(1 / (1 + np.exp(-logit))), draft.right


@dataclass(frozen=True)
class Draft:
    signals: Weights
    right: bool
    ruled_out: bool


def draft_of(rank: Weights, ticket: Ticket) -> Draft:
    """Returns what the agent would quote, as answer.Excerpt chooses it."""
    scores = ticket.signals(list(rank)) @ np.array(list(rank.values()))
    ranked = [(ticket.candidates[i], np.exp(scores[i] - scores.max())) for i in np.argsort(-scores, kind="stable")]
    first = ranked[0][0]
    likely = [c for c, odds in ranked if c["article"] == first["article"] and odds >= LIKELY][:MAX_LIKELY]
    quoted = {*first["context"], *(c["id"] for c in likely)}
    share = sum(odds for c, odds in ranked if c["id"] in quoted) / sum(odds for _, odds in ranked)
    signals = first["signals"] | {"share": float(-np.log(1.02 - share)), "bias": 1.0}
    return Draft(signals, first["holds"] or any(c["right"] for c in likely), first["ruled_out"])


def fit_rank(tickets: list[Ticket], names: list[str]) -> Weights:
    tickets = [t for t in tickets if any(c["right"] for c in t.candidates)]
    signals = np.vstack([t.signals(names) for t in tickets])
    right = np.array([c["right"] for t in tickets for c in t.candidates])
    owner = np.repeat(np.arange(len(tickets)), [len(t.candidates) for t in tickets])
    spread = signals.std(0)
    x = (signals - signals.mean(0)) / spread

    def loss(w: Floats) -> tuple[float, Floats]:
        odds = np.exp(x @ w)
        whole, part = np.bincount(owner, odds), np.bincount(owner, odds * right)
        slope = odds / whole[owner] - odds * right / part[owner]
        return float(np.log(whole / part).mean() + DECAY * w @ w), x.T @ slope / len(tickets) + 2 * DECAY * w

    return dict(zip(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x / spread, strict=True))


def fit_answers(tickets: list[Ticket], rank: Weights, names: list[str]) -> Weights:
    drafts = [draft_of(rank, t) for t in tickets if t.candidates]  # those that are ruled out too, since the rules miss others like them
    signals, right = np.array([[d.signals[name] for name in names] for d in drafts]), np.array([d.right for d in drafts])
    centre, spread = signals.mean(0), signals.std(0)
    x = (signals - centre) / spread

    def loss(both: Floats) -> tuple[float, Floats]:
        w, logits = both[:-1], x @ both[:-1] + both[-1]
        error = 1 / (1 + np.exp(-logits)) - right
        return float((np.logaddexp(0, logits) - right * logits).mean() + DECAY * w @ w), np.append(x.T @ error / len(x) + 2 * DECAY * w, error.mean())

    both = minimize(loss, np.zeros(len(names) + 1), jac=True, method="L-BFGS-B").x
    return dict(zip(names, both[:-1] / spread, strict=True)) | {"bias": both[-1] - (both[:-1] / spread) @ centre}


def fit(tickets: list[Ticket], meaning: bool) -> Model:
    rank = fit_rank(tickets, RANK[meaning])
    return Model(rank, fit_answers(tickets, rank, ANSWERS[meaning]))


def choose_threshold(tickets: list[Ticket], meaning: bool) -> float:
    """Returns the lowest threshold that keeps every kind of library within its bound, and prints what it gives."""
    models = {centre: fit([t for t in tickets if t.centre != centre], meaning) for centre in {t.centre for t in tickets}}
    judged = {library: [models[t.centre].judge(t) for t in tickets if t.library == library] for library in MOST_WRONG}

    def drafts(library: str, threshold: float, right: bool) -> int:
        return sum(chance >= threshold and is_right == right for chance, is_right in judged[library])

    threshold = next(t / 100 for t in range(50, 101) if all(drafts(k, t / 100, False) <= most * len(judged[k]) for k, most in MOST_WRONG.items()))
    print(f"{'With' if meaning else 'Without'} the local model, on help centres left out of the fit, at a threshold of {threshold}:")
    for library, rows in judged.items():
        answerable = sum(t.answerable for t in tickets if t.library == library)
        print(
            f"  {library}: wrong drafts {drafts(library, threshold, False)}/{len(rows)}, right drafts {drafts(library, threshold, True)}/{answerable},",
            f"right with no threshold {drafts(library, 0, True)}/{answerable}",
        )
    return threshold


def read(path: Path, meaning: bool) -> list[Ticket]:
    rows = [row for row in map(json.loads, path.read_text().splitlines()) if row["meaning"] == meaning]
    public = {row["centre"] for row in rows if not row["whole"]}
    return [
        Ticket(row["centre"], "small" if row["centre"] not in public else "public" if row["whole"] else "cut down", row["answerable"], row["candidates"])
        for row in rows
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("signals", type=Path, help="what localrun/train/sections wrote")
    path, fitted = parser.parse_args().signals, {}
    for name, meaning in [("words", False), ("meaning", True)]:
        tickets = read(path, meaning)
        model = fit(tickets, meaning)
        rounded = {step: {signal: round(float(weight), 4) for signal, weight in weights.items()} for step, weights in vars(model).items()}
        fitted[name] = rounded | {"threshold": choose_threshold(tickets, meaning)}
    WEIGHTS.write_text(json.dumps(fitted, indent=2) + "\n")


if __name__ == "__main__":
    main()
