"""Recall on groups of names, each tried in the same sentences."""

import tomllib

from mlner.pairs import BASE, languages_folder


def builtin_names() -> list[str]:
    """Every name that the audit tries by default, for training to keep out."""
    groups = tomllib.loads((languages_folder() / BASE / "audit.toml").read_text(encoding="utf-8"))["groups"]
    return [name for group in groups.values() for names in group.values() for name in names]
