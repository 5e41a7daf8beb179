"""The folders under `languages/`: which pairs exist, and what each `language.toml` says."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from mlner.errors import InputError
from mlner_preprocessing import NAME_NORMALIZER, Normalizer

BASE = "base"
# The language of a post that no model can read, as in BCP 47.
UNDETERMINED = "und"
SETTINGS_FILE = "language.toml"


@cache
def languages_folder() -> Path:
    """Inside the package when it came from a wheel; beside it in a checkout."""
    package = Path(__file__).parent
    beside = package.parent / "languages"
    return package / "languages" if (package / "languages").is_dir() else beside


def known_pairs() -> list[str]:
    return sorted(path.parent.name for path in languages_folder().glob(f"*/{SETTINGS_FILE}"))


def pair_name(language: str) -> str:
    """`hi` means `hi-en`. A language with no folder keeps the name it was given."""
    name = language.strip().lower().replace("_", "-")
    return next((pair for pair in known_pairs() if pair in (name, f"{name}-en")), language)


@cache
def pair_settings(pair: str) -> dict[str, Any]:
    """The pair's `language.toml`; empty for a language that has none."""
    return read_settings(pair, SETTINGS_FILE) if pair in known_pairs() else {}


def read_settings(folder: str, name: str) -> dict[str, Any]:
    """A TOML file in a folder under `languages/`."""
    path = languages_folder() / folder / name
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}. Fix the TOML there.") from None


@cache
def pair_normalizer(pair: str) -> Normalizer:
    rules = pair_settings(pair).get("normalizer", {}).get("rules")
    return NAME_NORMALIZER if rules is None else Normalizer(rules)


def normalize(text: str, language: str) -> str:
    """A key for matching spellings and scripts: `normalize("nhi", "hi-en") == normalize("नहीं", "hi-en")`.

    Each word of `text` is rewritten by the rules of `language`. An unknown pair raises InputError.
    """
    pair = pair_name(language)
    if pair not in known_pairs():
        raise InputError(
            f"There are no spelling rules for {language!r}. Use one of: {', '.join(known_pairs())}."
        )
    return " ".join(pair_normalizer(pair).many(text.split()))
