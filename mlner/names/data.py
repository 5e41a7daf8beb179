"""The files under `languages/base/catalogue/`, each read when it is first needed."""

import json
import zlib
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from mlner.pairs import BASE, languages_folder, read_settings
from mlner_preprocessing import Normalizer

_FOLDER = "catalogue"
# Model-written.
ENTITIES, BARE_NAMES, CUES, WORDS = "entities.tsv", "bare_names.tsv", "cues.tsv", "words.toml"
# Made by `mlner.training.catalogue`.
ENDINGS, SOUNDS, ORDINARY_WORDS, INDEX = (
    "endings.tsv",
    "sounds.json",
    "ordinary_words.bin",
    "index.safetensors",
)
HASH_TYPE = "<u4"


def path_of(name: str) -> Path:
    return languages_folder() / BASE / _FOLDER / name


def read_table(name: str) -> list[list[str]]:
    """The rows of a tab-separated file, less its header."""
    return [line.split("\t") for line in path_of(name).read_text(encoding="utf-8").splitlines()[1:]]


@cache
def word_lists() -> dict[str, Any]:
    return read_settings(BASE, f"{_FOLDER}/{WORDS}")


@cache
def sound_normalizer() -> Normalizer:
    """Joins the spellings of a name across scripts. It is too coarse for short names."""
    return Normalizer(json.loads(path_of(SOUNDS).read_bytes()))


def word_hash(spelling: str) -> int:
    return zlib.crc32(spelling.encode(errors="replace"))


def is_ordinary(spelling: str) -> bool:
    """Whether posts mostly use this spelling as a word and not as a name, as they do `poori`."""
    hashes, wanted = _ordinary_hashes(), word_hash(spelling)
    index = bisect_left(hashes, wanted)
    return index < len(hashes) and hashes[index] == wanted


@cache
def _ordinary_hashes() -> Sequence[int]:
    return np.fromfile(path_of(ORDINARY_WORDS), dtype=HASH_TYPE).astype(np.uint32).data
