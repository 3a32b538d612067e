"""The table of words: a rarity, a small vector and perhaps a set of alternatives for each.

Its words come from the written statements, decision records, several authors' rule files and the
local model's own vocabulary. None comes from a prompt.
"""

import math
import re
import struct
import zlib
from collections import Counter

import numpy as np

import encoder
from corpus import Corpus
from variations import alternatives

WIDTH = 64
CHINESE_WORDS = 7000
UNSEEN_RARITY = 92
HAN = re.compile(r"[\u4e00-\u9fff]+")


def english(text: str) -> set[str]:
    return set(re.findall(r"(?<![a-z0-9_])[a-z]{1,20}(?![a-z0-9_])", re.sub("['’]", "", text.lower())))


def chinese(text: str, known: set[str]) -> set[str]:
    """Cuts text as the judge does, into the longest words that are known."""
    words = set()
    for run in HAN.findall(text):
        while run:
            word = next((run[:n] for n in (4, 3, 2) if run[:n] in known), run[0])
            words.add(word)
            run = run[len(word) :]
    return words


def build(corpus: Corpus) -> bytes:
    tokenizer, model = encoder.load()
    written = [s for family in corpus.families for s in family.sentences()]
    written += [e["text"] for chat in corpus.chats for e in chat["events"] if e["role"] == "user"]
    written += [line.text for talk in corpus.talks for line in talk]
    in_chinese = [s for s in written if HAN.search(s)]
    in_english = [s for s in written if not HAN.search(s)]

    # The model's pieces are numbered from the commonest.
    pieces = [p for p, _ in sorted(tokenizer.get_vocab().items(), key=lambda p: p[1]) if HAN.fullmatch(p) and len(p) <= 4]
    all_chinese = "\n".join(in_chinese)
    known = set(pieces[:CHINESE_WORDS]) | {p for p in pieces if p in all_chinese}
    counts = Counter(w for s in in_english for w in english(s)) + Counter(w for s in in_chinese for w in chinese(s, known))
    authors = Counter(w for lines in corpus.rule_files.values() for w in english("\n".join(lines)))
    records = Counter(w for record in corpus.records for w in english(record["text"]))
    others = {w for s in in_chinese for w in english(s)} | {w for w, n in (authors + records).items() if n >= 3}
    kinds = {word: i for i, line in enumerate(alternatives(), 1) for word in line}
    words = sorted(known | set(counts) | others | set(kinds), key=lambda word: (len(word), word))

    parts = []
    for at in range(0, len(words), 512):
        batch = tokenizer(words[at : at + 512], padding=True, return_tensors="pt")
        parts.append(model(**batch).last_hidden_state[:, 0].numpy())
    vectors = np.concatenate(parts)
    for script in (True, False):  # each language is centred by itself, so that translations are near
        rows = np.array([bool(HAN.match(w)) == script for w in words])
        vectors[rows] -= vectors[rows].mean(0)
    _, spread, axes = np.linalg.svd(vectors, full_matrices=False)
    vectors = vectors @ axes[:WIDTH].T / np.sqrt(spread[:WIDTH])
    small = np.round(127 * vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.int8)

    def rarity(word: str) -> int:
        sentences = len(in_chinese if HAN.match(word) else in_english)
        return min(UNSEEN_RARITY, round(10 * math.log(sentences / counts[word]))) if counts[word] else UNSEEN_RARITY

    rows_by_hash = {zlib.crc32(w.encode()): struct.pack("<BH", rarity(w), kinds.get(w, 0)) + v.tobytes() for w, v in zip(words, small, strict=True)}
    hashes = sorted(rows_by_hash)
    return np.array(hashes, "<u4").tobytes() + b"".join(rows_by_hash[h] for h in hashes)
