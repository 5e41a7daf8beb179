"""One entity type under the names that corpora give it: PER, Per, PERSON and name."""

from collections.abc import Collection

_SYNONYMS = (
    ("per", "person", "name", "nep"),
    ("loc", "location", "place", "nel"),
    ("org", "organization", "organisation", "neo"),
    ("product", "things"),
    ("work", "creative-work", "entertainment"),
    ("number", "numex", "nen"),
    ("datenum", "timex", "neti"),
)


def spelling_among(label: str, spellings: Collection[str]) -> str | None:
    """The one of `spellings` that means `label`: itself in any letter case, or else a synonym."""
    by_key = {spelling.casefold(): spelling for spelling in spellings}
    key = label.casefold()
    synonyms = next((group for group in _SYNONYMS if key in group), ())
    return next((by_key[name] for name in (key, *synonyms) if name in by_key), None)
