"""Finding the entry that a mention stands for. The catalogue and the user's names each have an index."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple, Self

from mlner.names.data import is_ordinary
from mlner.names.endings import Stem, stems_before_endings, stems_of, without_titles, words_in
from mlner.names.initials import abbreviations_of, with_latin_initials
from mlner.names.spelling import (
    Form,
    forms_of,
    holds_abbreviation,
    is_abbreviation,
    is_indic,
    is_tamil,
    spelling_of,
    unstretched,
)
from mlner.tags import SHIPPED_LABELS, match_label

# The label of a bare name, such as Rahul, which stands for no one entity.
BARE = ""
# Marks a form that two entries share.
AMBIGUOUS = -1
# A loose form is stored after a mark for its level and for whether it is a person's.
_KEY, _SOUND, _OUTLINE, _ACRONYM = "1234"
_PERSON, _OTHER = "=~"
# Shorter forms join too much: Ooty would match "uti", Modi "Moti", and Kanpur "Kannur".
MIN_KEY, MIN_SOUND, _MIN_OUTLINE = 4, 7, 7
# A form this long is trusted over the tagger's label.
_MIN_UNLABELLED = 7
# A word that no model has tagged must be this long to match by sound, outside Tamil script.
_MIN_UNTAGGED = 9
_MAX_WORDS = 8

Mention = tuple[str, str]


class Reading(NamedTuple):
    """A mention, or what may be left of it without an ending or title."""

    form: Form
    is_whole: bool
    is_sure: bool


class Match(NamedTuple):
    """`entry` is None for an unknown name. `form` is the mention less any ending."""

    entry: int | None
    form: Form


@dataclass
class AliasIndex:
    names: list[str]
    labels: list[str]
    # Each alias's spelling and loose forms, and the number of its entry.
    entries: dict[str, int]

    @classmethod
    def of(cls, rows: Sequence[tuple[str, str, Sequence[str]]]) -> Self:
        """From names, labels and aliases. A name keeps its spelling from aliases, and from later names."""
        index = cls([name for name, _, _ in rows], [label for _, label, _ in rows], {})
        texts = [*enumerate(index.names), *((at, alias) for at, row in enumerate(rows) for alias in row[2])]
        # A hashtag has no spaces to show that its `and` is one.
        texts += [(at, text.replace(" and ", "and")) for at, text in texts if " and " in text]
        for (entry, _), form in zip(texts, forms_of([text for _, text in texts]), strict=True):
            if index.entries.setdefault(form.spelling, entry) == entry:
                for loose in _stored_forms(form, index.labels[entry]):
                    index._claim(loose, entry)
        return index

    def _claim(self, loose: str, entry: int) -> None:
        holder = self.entries.setdefault(loose, entry)
        if holder == entry or (holder != AMBIGUOUS and self.labels[holder] == BARE):
            return
        # What may be a bare name is left as one, since a wrong join is worse than a split.
        self.entries[loose] = entry if self.labels[entry] == BARE else AMBIGUOUS

    def exact(self, text: str) -> int | None:
        return self.entries.get(spelling_of(text))

    def find(
        self, mentions: Sequence[Mention], *, is_tagged: bool = True, is_part: bool = False
    ) -> list[Match]:
        """The match of each (text, label). Words that no model has tagged must come closer to match."""
        labelled = [(text, shipped_label(label)) for text, label in mentions]
        stems = [[Stem(text), *stems_of(text, label)] for text, label in labelled]
        forms = iter(forms_of([stem.text for own in stems for stem in own]))
        matches = []
        for (_, label), own in zip(labelled, stems, strict=True):
            readings = [
                Reading(form, stem is own[0], stem.is_sure)
                for stem, form in zip(own, islice(forms, len(own)), strict=True)
            ]
            matches.append(self._match(readings, label, is_tagged))
        if is_tagged and not is_part:
            self._match_parts(labelled, matches)
        return matches

    def _match(self, readings: list[Reading], label: str, is_tagged: bool) -> Match:
        whole = readings[0].form
        if (entry := self._by_letters(whole)) is not None:
            return Match(entry, whole)
        if (entry := self.entries.get(unstretched(whole.spelling))) is not None:
            return Match(entry, whole._replace(spelling=unstretched(whole.spelling)))
        if is_ordinary(whole.spelling):
            return Match(None, whole)
        if (entry := self._by_loose_form(_KEY, whole, label, is_tagged)) is not None:
            return Match(entry, whole)
        for form, _, is_sure in readings[1:]:
            entry = self._by_letters(form)
            if entry is not None and (is_sure or len(form.spelling) > MIN_KEY or self._fits(entry, label)):
                return Match(entry, form)
        for level in (_KEY, _SOUND, _OUTLINE) if is_tagged else (_KEY, _SOUND):
            for form, is_whole, is_sure in readings:
                # Two guesses at once, an ending and a spelling, need a longer name.
                if is_whole or is_sure or len(form.key) > MIN_KEY:
                    entry = self._by_loose_form(level, form, label, is_tagged)
                    if entry is not None:
                        return Match(entry, form)
        for stem in stems_before_endings(whole.text):
            entry = self.exact(stem)
            if entry is not None and self.labels[entry] != BARE and self._fits(entry, label):
                return Match(entry, whole._replace(text=stem, spelling=spelling_of(stem)))
        sure = [form for form, _, is_sure in readings if is_sure]
        return Match(None, whole if not sure or self._ends_in_a_word(whole.text) else sure[-1])

    def _ends_in_a_word(self, text: str) -> bool:
        """The last letters of `Root Explorer` or `BBC Tamil` are no ending."""
        last = spelling_of(words_in(text)[-1])
        return last in self.entries or (last.isascii() and is_ordinary(last))

    def _by_letters(self, form: Form) -> int | None:
        if form.spelling in self.entries or form.spelling.isascii():
            return self.entries.get(form.spelling)
        found = {self.entries[letters] for letters in abbreviations_of(form) if letters in self.entries}
        return found.pop() if len(found) == 1 and not is_ordinary(form.spelling) else None

    def _by_loose_form(self, level: str, form: Form, label: str, is_tagged: bool) -> int | None:
        for loose, group in product(_wanted_forms(level, form, label, is_tagged), _groups(label)):
            entry = self.entries.get(group + loose)
            if entry == AMBIGUOUS:
                return None
            if entry is not None:
                is_long = level != _OUTLINE and len(form.key) >= _MIN_UNLABELLED
                if (is_long or self._fits(entry, label)) and _may_be_loose(form, is_tagged):
                    return entry
        return None

    def _fits(self, entry: int, label: str) -> bool:
        own = shipped_label(self.labels[entry] or "PER")
        return not label or not own or label == own

    def _match_parts(self, mentions: Sequence[Mention], matches: list[Match]) -> None:
        """Match the unknown mentions again, without their titles or by their halves."""
        shorter: list[tuple[int, str]] = []
        for at, ((text, label), (entry, form)) in enumerate(zip(mentions, matches, strict=True)):
            if entry is not None or text.isalpha():
                continue
            if (entry := self._by_halves(text)) is not None:
                matches[at] = Match(entry, form)
                continue
            shorter += [(at, rest) for rest in without_titles(text, label)]
            if (initialled := with_latin_initials(text)) != text:
                shorter.append((at, initialled))
        if not shorter:
            return
        found = self.find([(rest, mentions[at][1]) for at, rest in shorter], is_part=True)
        for (at, _), (entry, _) in zip(shorter, found, strict=True):
            if entry is None or self.labels[entry] == BARE or matches[at].entry is not None:
                continue
            if self._fits(entry, mentions[at][1]):
                matches[at] = Match(entry, matches[at].form)

    def _by_halves(self, text: str) -> int | None:
        """The entry of which both halves are aliases, as in `Thalapathy Vijay`."""
        words = words_in(text)
        for middle in range(1, len(words) if len(words) <= _MAX_WORDS else 0):
            first = self.exact(" ".join(words[:middle]))
            if first is not None and first == self.exact(" ".join(words[middle:])):
                return first if self.labels[first] != BARE else None
        return None


@lru_cache(maxsize=1024)
def shipped_label(label: str) -> str:
    """The shipped type that `label` means, or an empty text."""
    return match_label(label, SHIPPED_LABELS) or ""


def _may_be_loose(form: Form, is_tagged: bool) -> bool:
    return not is_abbreviation(form) and (is_tagged or not is_ordinary(form.spelling))


def _groups(label: str) -> Iterable[str]:
    return (_PERSON, _OTHER) if label == "PER" else (_OTHER, _PERSON)


def _stored_forms(form: Form, label: str) -> Iterator[str]:
    group = _PERSON if label == BARE or shipped_label(label) == "PER" else _OTHER
    if len(form.key) < MIN_KEY:
        return
    if is_abbreviation(form):
        yield group + _ACRONYM + form.sound
        return
    # தோனி must not bring in Tony.
    if not is_tamil(form.text) or len(form.key) >= MIN_SOUND:
        yield group + _KEY + form.key
    # The letters of one abbreviation sound like those of many others.
    if not abbreviations_of(form) and not holds_abbreviation(form.text):
        yield group + _SOUND + form.sound
        if len(form.outline) >= _MIN_OUTLINE and label != BARE:
            yield group + _OUTLINE + form.outline


def _wanted_forms(level: str, form: Form, label: str, is_tagged: bool) -> list[str]:
    if level == _KEY:
        return [_KEY + form.key]
    if not is_tagged:
        is_enough = len(form.sound) >= (MIN_KEY if is_tamil(form.text) else _MIN_UNTAGGED)
        return [_SOUND + form.sound] if is_enough else []
    if level == _OUTLINE:
        return [_OUTLINE + form.outline] if len(form.outline) >= _MIN_OUTLINE else []
    is_enough = len(form.sound) >= MIN_SOUND or (is_tamil(form.text) and len(form.key) >= MIN_KEY)
    wanted = [_SOUND + form.sound] if is_enough else []
    if is_indic(form.text):
        # ISRO is said as a word, and written so in other scripts.
        wanted.append(_ACRONYM + form.sound)
        # Southern scripts end Rajasthan in a vowel. In a person's name it would mark a woman.
        if label != "PER" and len(form.sound) > MIN_SOUND and form.sound.endswith(("a", "u")):
            wanted.append(_SOUND + form.sound[:-1])
    return wanted
