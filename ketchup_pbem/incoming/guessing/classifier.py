"""A linear model on words and pieces of words. `benchmarks/train_guesses.py` makes its weights.

The file has a line of JSON, and then a row of signed bytes for each bucket of features: its rarity, and its weight for
each label and each language.
"""

import json
import math
import re
import zlib
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from ketchup_pbem.languages.vocabulary import key
from ketchup_pbem.text import ADDRESS

WEIGHTS = Path(__file__).with_name("weights.bin")
BUCKETS = 1 << 16
LONGEST = 400  # Characters. A request is in the first few lines.


class Opinion(NamedTuple):
    """Each with its probability, the likeliest first."""

    labels: dict[str, float]
    languages: dict[str, float]


def features(text: str) -> set[int]:
    """The buckets of its words, its pairs of words, and each word's runs of three to five letters."""
    marked = ADDRESS.sub(" anaddress ", text[:LONGEST]).replace("?", " aquestion ")
    words = re.sub(r"\d+", lambda digits: "5" if digits[0] in "34567" else "0", key(marked)).split()
    grams = [*(f"={word}" for word in words), *map("=".join, pairwise(["", *words, ""]))]
    for word in map(" {} ".format, set(words) - {"anaddress", "aquestion"}):
        grams += (word[at : at + size] for size in (3, 4, 5) for at in range(len(word) - size + 1))
    return {zlib.crc32(gram.encode()) % BUCKETS for gram in grams}


def judge(text: str) -> Opinion:
    head, weights = _model()
    names = [*head["labels"], *head["languages"]]
    width = 1 + len(names)
    rows = [weights[bucket * width : (bucket + 1) * width] for bucket in features(text)]
    length = math.hypot(*(row[0] for row in rows)) or 1
    sums = [sum(column) for column in zip(*rows, strict=True)][1:] or [0] * len(names)
    scores = [
        total * scale / length + bias for total, scale, bias in zip(sums, head["scales"], head["biases"], strict=True)
    ]
    split = len(head["labels"])
    return Opinion(_ranked(names[:split], scores[:split]), _ranked(names[split:], scores[split:]))


def labels() -> list[str]:
    return list(_model()[0]["labels"])


def _ranked(names: list[str], scores: list[float]) -> dict[str, float]:
    odds = [math.exp(score - max(scores)) for score in scores]
    return {name: each / sum(odds) for each, name in sorted(zip(odds, names, strict=True), reverse=True)}


@cache
def _model() -> tuple[dict[str, Any], memoryview]:
    with WEIGHTS.open("rb") as file:
        return json.loads(file.readline()), memoryview(file.read()).cast("b")
