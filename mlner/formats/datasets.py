"""Hugging Face datasets, in memory or as Parquet, whose features name their integer tags."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from mlner.files import DataLog, LoadedFile, ParquetTable, Record, json_lines, value_of
from mlner.formats.token_lines import TAG_KEYS


def is_dataset(source: object) -> bool:
    return hasattr(source, "features") and isinstance(source, Iterable)


def from_dataset(dataset: Any, log: DataLog) -> LoadedFile:
    """A `Dataset` as JSON Lines, so that a row's number stands for its line."""
    return _as_lines("dataset", dataset, dataset.features, log)


def from_parquet(table: ParquetTable, log: DataLog) -> LoadedFile:
    try:
        features = json.loads(table.metadata[b"huggingface"])["info"]["features"]
    except (KeyError, TypeError, ValueError):
        features = None
    return _as_lines(table.name, table.rows(), features, log)


def tag_names_in(features: object) -> list[str] | None:
    """The names of the tag column's ClassLabel. `features` are a Dataset's, or their JSON form."""
    feature = value_of(features, *TAG_KEYS) if isinstance(features, Mapping) else None
    label = feature[0] if isinstance(feature, list) and feature else _part(feature, "feature")
    names = _part(label, "names")
    return list(map(str, names)) if isinstance(names, list) else None


def _part(feature: object, name: str) -> Any:
    return feature.get(name) if isinstance(feature, Mapping) else getattr(feature, name, None)


def _as_lines(name: str, rows: Iterable[Record], features: object, log: DataLog) -> LoadedFile:
    file = LoadedFile(name, json_lines(rows), log)
    file.tag_names = tag_names_in(features)
    return file
