"""The shipped catalogue of entities, loaded from an index that is derived from its plain files."""

import zlib
from collections import defaultdict
from functools import cache

import numpy as np
from safetensors.numpy import load_file, save

from mlner.names.alias_index import BARE, AliasIndex
from mlner.names.data import BARE_NAMES, CUES, ENTITIES, INDEX, SOUNDS, WORDS, path_of, read_table


@cache
def catalogue() -> AliasIndex:
    """After an edit to the plain files it is indexed afresh, which takes a second."""
    stored = load_file(path_of(INDEX))
    if stored["checksums"].tolist() != _checksums():
        return index_catalogue()
    names, labels, forms = (
        stored[part].tobytes().decode().split("\n") for part in ("names", "labels", "forms")
    )
    return AliasIndex(names, labels, dict(zip(forms, stored["entries"].tolist(), strict=True)))


def index_catalogue() -> AliasIndex:
    rows = [(name, label, _split(aliases)) for name, label, aliases in read_table(ENTITIES)]
    bare = [(name, BARE, _split(spellings)) for name, spellings in read_table(BARE_NAMES)]
    return AliasIndex.of(rows + bare)


def pack_index(index: AliasIndex) -> bytes:
    """The content of `INDEX`."""
    texts = {"names": index.names, "labels": index.labels, "forms": list(index.entries)}
    arrays = {part: np.frombuffer("\n".join(lines).encode(), dtype=np.uint8) for part, lines in texts.items()}
    numbers = {"entries": list(index.entries.values()), "checksums": _checksums()}
    return save(arrays | {part: np.array(values, dtype=np.int32) for part, values in numbers.items()})


@cache
def cues() -> dict[str, dict[str, set[str]]]:
    """For a bare name, each entity that it may mean, and the entities that show it in a post."""
    found: dict[str, dict[str, set[str]]] = defaultdict(dict)
    for bare_name, entity, companions in read_table(CUES):
        found[bare_name][entity] = set(_split(companions))
    return dict(found)


def _split(cell: str) -> list[str]:
    return cell.split("|") if cell else []


def _checksums() -> list[int]:
    """Halved, to fit the type of the other numbers."""
    return [zlib.crc32(path_of(name).read_bytes()) // 2 for name in (ENTITIES, BARE_NAMES, SOUNDS, WORDS)]
