"""What the judge learns from: labelled prompts, written statements, rule files and decision records.

Prompts are other people's words. They are read from clones, and are kept only in the work folder.
"""

import csv
import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

DATA = Path(__file__).with_name("data")

# What a sentence is: nothing, a constraint on one task, unclear, or lasting.
NOTHING, TASK, UNCLEAR, LASTING = range(4)
LETTERS = {"-": NOTHING, "N": TASK, "U": UNCLEAR, "L": LASTING}

# What a newer statement does to an older.
NONE, RESTATES, AMENDS, REVERSES = range(4)
SIGNS = {"=": RESTATES, "~": AMENDS, ">": REVERSES}

# Two owners who are one author.
ALIASES = {"koua-kigo": "Monichre"}

RULE_FILE = re.compile(r"(^|/)(CLAUDE\.md|AGENTS\.md|\.cursorrules|copilot-instructions\.md)$|\.cursor/rules/.*\.mdc$")


@dataclass(frozen=True)
class Span:
    label: int
    text: str


@dataclass(frozen=True)
class Prompt:
    repo: str
    sha1: str
    text: str
    readings: list[list[Span]]  # what each labelling of it marked
    test: bool  # it is of the random stratum, which sets no threshold and chooses nothing

    @property
    def label(self) -> int:
        return agreed([max((s.label for s in spans), default=NOTHING) for spans in self.readings])


@dataclass(frozen=True)
class Family:
    """A written statement, with later ones that do different things to it."""

    old: str
    kind: str
    goals: list[str]
    reverses: list[str]
    amends: list[str]
    restates: list[str]
    beside: list[str]
    remarks: list[str]

    def sentences(self) -> list[str]:
        return [self.old, *self.goals, *self.reverses, *self.amends, *self.restates, *self.beside, *self.remarks]


@dataclass(frozen=True)
class Line:
    """One message of a written talk."""

    text: str
    label: int
    name: str  # empty if it states nothing
    does: dict[str, int]  # to earlier lines, by their names

    @staticmethod
    def of(line: str) -> "Line":
        """Reads "- text", or a letter for the label, a name, and perhaps what it does to others: "L c>a,b text"."""
        letter, text = line.split(" ", 1)
        if letter == "-":
            return Line(text, NOTHING, "", {})
        head, text = text.split(" ", 1)
        does = {other: SIGNS[sign] for sign, others in re.findall(r"([=~>])([a-z,]+)", head) for other in others.split(",")}
        return Line(text, LETTERS[letter], head[0], does)


def agreed(labels: list[int]) -> int:
    """Returns the label that several labellings come to. What only some of them take for lasting is unclear."""
    if 2 * labels.count(LASTING) >= len(labels) and sum(label < UNCLEAR for label in labels) < labels.count(LASTING):
        return LASTING
    return min(max(labels), UNCLEAR)


def author_of(repo: str) -> str:
    owner = repo.partition("/")[0]
    return ALIASES.get(owner, owner)


def json_lines(path: Path) -> Iterator[Any]:
    with path.open(encoding="utf-8") as lines:
        yield from (json.loads(line) for line in lines if line.strip())


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as rows:
        return list(csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE))


@dataclass
class Corpus:
    sets: Path  # the folder of the evaluation sets
    clones: str
    work: Path
    program: Path  # localrun/train/features

    def features(self, mode: str, inputs: Iterable[object]) -> Iterator[Any]:
        """Runs the judge's own code on some inputs."""
        text = "".join(json.dumps(value) + "\n" for value in inputs)
        command = [str(self.program), mode, str(self.work / "words.bin")]
        out = subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout
        return (json.loads(line) for line in out.splitlines())

    @property
    def tables(self) -> list[Path]:
        return [self.sets / "prompt_sources.tsv", DATA / "sources.tsv"]

    @cached_property
    def texts(self) -> dict[tuple[str, str], str]:
        """Every prompt, by its repository and the start of its SHA-1."""
        cache = self.work / "prompts.jsonl"
        if not cache.exists():
            commands = [[str(self.program), "prompts", str(sources), self.clones] for sources in self.tables]
            cache.write_bytes(b"".join(subprocess.run(c, stdout=subprocess.PIPE, check=True).stdout for c in commands))
        return {(p["repo"], p["sha1"][:10]): p["text"] for p in json_lines(cache)}

    @cached_property
    def tested_authors(self) -> set[str]:
        return {author_of(row["repository"]) for row in table(self.tables[0])}

    def left_out(self, authors: list[str]) -> NDArray[np.bool_]:
        """Says whose examples are kept for measuring: every author of the evaluation set, and some of what was written."""
        chosen = self.tested_authors | {chat["id"] for chat in self.chats[:200:2]}
        chosen |= {f"family {i}" for i in range(0, len(self.families), 15)} | {f"talk {i}" for i in range(0, len(self.talks), 15)}
        return np.array([author in chosen for author in authors])

    @cached_property
    def prompts(self) -> list[Prompt]:
        """The labelled prompts.

        labels.txt has a line for each repository, and then one for each labelling of a prompt: the start of its SHA-1, and
        spans of its characters, as in L0-42. The evaluation set's labelling counts as one more.
        """
        readings: dict[tuple[str, str], list[list[Span]]] = defaultdict(list)
        for line in (DATA / "labels.txt").read_text().splitlines():
            first = line.split()[0]
            if "/" in first:
                repo = first
            elif text := self.texts.get((repo, first)):
                readings[repo, first].append([Span(LETTERS[c], text[int(a) : int(b)]) for c, a, b in re.findall(r" ([LUN])(\d+)-(\d+)", line)])
        tests = set()
        for row in json_lines(self.sets / "prompt_labels.jsonl"):
            key = row["repo"], row["sha1"][:10]
            if text := self.texts.get(key):
                # It marks no task's constraint, and not where an unclear choice is.
                most = TASK if row["label"] == "passing" else UNCLEAR
                spans = [Span(min(s.label, most), s.text) for spans in readings[key] for s in spans]
                if row["label"] == "lasting":
                    spans.append(Span(LASTING, text[slice(*row["span"])]))
                elif row["label"] == "unclear" and all(s.label < UNCLEAR for s in spans):
                    spans.append(Span(UNCLEAR, text))
                readings[key].append(spans)
            if row["stratum"] == "random":
                tests.add(key)
        return [Prompt(*key, self.texts[key], found, key in tests) for key, found in readings.items()]

    @cached_property
    def families(self) -> list[Family]:
        return [Family(**row) for row in json_lines(DATA / "families.jsonl")]

    @cached_property
    def chats(self) -> list[Any]:
        return list(json_lines(DATA / "chats.jsonl"))

    @cached_property
    def talks(self) -> list[list[Line]]:
        """The user's side of written conversations, with a blank line between two."""
        return [[Line.of(line) for line in talk.splitlines()] for talk in (DATA / "talks.txt").read_text(encoding="utf-8").split("\n\n")]

    @cached_property
    def records(self) -> list[Any]:
        """Decision records of public projects."""
        return list(json_lines(self.sets / "supersede_real.jsonl"))

    @cached_property
    def rule_files(self) -> dict[str, list[str]]:
        """The lines of the sources' rule files, by repository."""
        cache = self.work / "rules.json"
        if not cache.exists():
            rows = [row for sources in self.tables for row in table(sources) if not row.get("path")]
            cache.write_text(json.dumps({row["repository"]: self.rule_lines(row) for row in rows}))
        lines: dict[str, list[str]] = json.loads(cache.read_text())
        return lines

    def rule_lines(self, source: dict[str, str]) -> list[str]:
        owner, name = source["repository"].split("/")
        clone = self.clones.format(owner=owner, name=name) if "{name}" in self.clones else f"{self.clones}/{name}"

        def git(*args: str) -> str:
            return subprocess.run(["git", "-C", clone, *args], capture_output=True, check=False).stdout.decode(errors="replace")

        paths = [path for path in git("ls-tree", "-r", "--name-only", source["commit"]).splitlines() if RULE_FILE.search(path)]
        return [line.strip() for path in paths[:30] for line in git("show", f"{source['commit']}:{path}").splitlines()]
