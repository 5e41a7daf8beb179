"""The name to show for a mention, and the key that all mentions of its entity share."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from mlner.names.alias_index import BARE, MIN_SOUND, Match, Mention, shipped_label
from mlner.names.batch_cache import BatchCache
from mlner.names.catalogue import catalogue, cues
from mlner.names.initials import abbreviations_of
from mlner.names.spelling import SIGNS, Form, forms_of, is_abbreviation

# Entities of these types are values, which have no aliases or endings.
_VALUE_LABELS = frozenset({"DATE", "TIME", "MONEY", "NUMBER"})
# Longer mentions are no names, and would fill the cache's memory.
MAX_NAME_LENGTH = 100
_CACHED_MENTIONS = 50_000
_MIN_SPELT_OUT = 3
_HAS_LETTER = re.compile(r"[^\W\d_]")


class Identity(NamedTuple):
    """A known entity's key is its name. Any other key is a normal form, in lower case."""

    name: str
    key: str


def identify(mentions: Sequence[Mention]) -> list[Identity]:
    """The identity of each (text, label), taken alone."""
    if any(len(text) > MAX_NAME_LENGTH for text, _ in mentions):
        return [
            _literal(mention[0]) if len(mention[0]) > MAX_NAME_LENGTH else _cached([mention])[0]
            for mention in mentions
        ]
    return _cached(mentions)


def settle(entities: Sequence[tuple[str, Identity]]) -> Iterator[tuple[int, Identity]]:
    """From the labels and identities of one post: the index of each bare name that it settles, and how."""
    full_names = None
    for index, (label, (name, key)) in enumerate(entities):
        if shipped_label(label) != "PER" or " " in name or _is_known(key):
            continue
        if full_names is None:
            full_names, keys = _full_names_by_word(entities), {other.key for _, other in entities}
        meant = full_names.get((label, key), [])
        if not meant and (choices := _cues_by_key().get(key)):
            meant = [
                Identity(entity, entity) for entity, shown_by in choices.items() if keys & {entity, *shown_by}
            ]
        if len(meant) == 1:
            yield index, meant[0]


def catalogue_label(key: str) -> str | None:
    """The type that the catalogue gives the entity with this key."""
    index = catalogue()
    entry = index.exact(key)
    return index.labels[entry] or None if entry is not None and index.names[entry] == key else None


def _full_names_by_word(entities: Sequence[tuple[str, Identity]]) -> dict[tuple[str, str], list[Identity]]:
    """The people with a full name, by their label and the key of each word."""
    people = {
        (label, one.key): one for label, one in entities if shipped_label(label) == "PER" and " " in one.name
    }
    by_word: dict[tuple[str, str], list[Identity]] = {}
    for (label, _), person in people.items():
        for key in set(_word_keys(person.name)):
            by_word.setdefault((label, key), []).append(person)
    return by_word


def _is_known(key: str) -> bool:
    return not key.islower() or catalogue_label(key) is not None


def _identify(mentions: list[Mention]) -> list[Identity]:
    index = catalogue()
    identities: dict[Mention, Identity] = {}
    for mention in mentions:
        text, label = mention
        if label in _VALUE_LABELS:
            identities[mention] = _literal(text)
        elif (entry := index.exact(text)) is not None and index.labels[entry] != BARE:
            identities[mention] = Identity(index.names[entry], index.names[entry])
        elif not _HAS_LETTER.search(text):
            identities[mention] = _literal(text)
    others = [mention for mention in mentions if mention not in identities]
    identities.update(zip(others, map(_identity_of, index.find(others)), strict=True))
    return [identities[mention] for mention in mentions]


_cached = BatchCache(_identify, _CACHED_MENTIONS)


def _identity_of(match: Match) -> Identity:
    entry, form = match
    index = catalogue()
    own_name = " ".join(form.text.lstrip(SIGNS).split())
    if entry is None:
        return Identity(own_name, _own_key(form) or own_name)
    name = index.names[entry]
    return Identity(own_name, _word_keys(name)[0]) if index.labels[entry] == BARE else Identity(name, name)


def _literal(text: str) -> Identity:
    name = " ".join(text.split())
    return Identity(name, name.lower())


def _own_key(form: Form) -> str:
    """The key of a name that the catalogue lacks. It must not depend on what other names there are."""
    if is_abbreviation(form):
        return form.spelling
    letters = abbreviations_of(form)
    if letters and len(letters[0]) >= _MIN_SPELT_OUT:
        return letters[0]
    return form.sound if len(form.sound) >= MIN_SOUND else form.key


@lru_cache(maxsize=8192)
def _word_keys(name: str) -> list[str]:
    return [_own_key(form) for form in forms_of(name.split())]


@cache
def _cues_by_key() -> dict[str, dict[str, set[str]]]:
    return dict(zip(map(_own_key, forms_of(list(cues()))), cues().values(), strict=True))
