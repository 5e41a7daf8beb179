"""The few runs of words in a batch that may be listed names, found with one set lookup for most words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from mlner.names.data import sound_normalizer
from mlner.names.identities import MAX_NAME_LENGTH
from mlner.names.spelling import spelling_of, squeezed
from mlner_preprocessing import Normalizer, split_words

# These may stand inside a name. Any other punctuation ends it.
_CONNECTORS = frozenset(".-&'’+:/") | {"and"}
_MAX_CONNECTORS = 2
# An ending may change a name's last letter, so its beginning is compared, and no more than this.
_PREFIX = 6
_MAX_REMEMBERED, _MAX_REMEMBERED_LENGTH = 150_000, 1_000
_DOUBLED = re.compile(r"(.)(?=\1)")


class Prefilter:
    def __init__(self, names: Sequence[str]) -> None:
        # Without the rules for the end of a word, a name's sound begins the sound of the name with an ending.
        rules = [rule for rule in sound_normalizer().rules if ">" not in rule[0]]
        self._normalizer = Normalizer([*rules, ("y", "i"), ("ii", "i")])
        split = [[word for word in split_words(name) if word not in _CONNECTORS] or [name] for name in names]
        split += [[name] for name, words in zip(names, split, strict=True) if len(words) > 1]
        sounds = iter(self._sounds(list(chain.from_iterable(split))))
        # By the sounds of a name's first words: how its last word begins, if that comes next.
        self._last_words: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for words in split:
            *first, last = (next(sounds) for _ in words)
            for count in range(len(first)):
                self._last_words.setdefault(tuple(first[:count]), set())
            self._last_words[tuple(first)].add(last[: min(_PREFIX, max(len(last) - 1, 2))])
        self._last_words = dict(self._last_words)
        self._letters = {_letters(spelling_of(name)) for name in names}
        # The sound of each word seen so far, and those of the words that may start a name.
        self._memory: tuple[dict[str, str], set[str]] = ({}, set())

    def has_letters_of(self, spelling: str) -> bool:
        """Whether a name is spelt so, apart from doubled letters and th, dh, w and y."""
        return _letters(spelling) in self._letters

    def candidates(self, sentences: Sequence[Sequence[str]]) -> list[tuple[int, int, int]]:
        """(sentence, start, end) of each run, in order."""
        sounds, starters = self._memory
        if new := list(set(chain.from_iterable(sentences)).difference(sounds)):
            new_sounds = dict(zip(new, self._sounds(new), strict=True))
            starters.update(word for word, sound in new_sounds.items() if self._may_start(sound))
            sounds.update(new_sounds)
            if len(sounds) > _MAX_REMEMBERED or max(map(len, new)) > _MAX_REMEMBERED_LENGTH:
                self._memory = ({}, set())
        return [
            (at, start, end)
            for at, words in enumerate(sentences)
            if not starters.isdisjoint(words)
            for start, word in enumerate(words)
            if word in starters
            for end in self._ends(words, start, sounds)
        ]

    def _sounds(self, words: Sequence[str]) -> list[str]:
        return self._normalizer.rewrite(squeezed([word[:MAX_NAME_LENGTH] for word in words]))

    def _may_start(self, sound: str) -> bool:
        return bool(sound) and ((sound,) in self._last_words or self._may_end((), sound))

    def _may_end(self, first: tuple[str, ...], sound: str) -> bool:
        beginnings = self._last_words.get(first, ())
        return any(sound[:length] in beginnings for length in range(1, _PREFIX + 1))

    def _ends(self, words: Sequence[str], start: int, sounds: dict[str, str]) -> list[int]:
        ends = []
        first: tuple[str, ...] = ()
        connectors = 0
        for at in range(start, len(words)):
            if first and words[at] in _CONNECTORS and connectors < _MAX_CONNECTORS:
                connectors += 1
                continue
            sound, connectors = sounds[words[at]], 0
            if self._may_end(first, sound):
                ends.append(at + 1)
            first += (sound,)
            if first not in self._last_words:
                break
        return ends


def _letters(spelling: str) -> str:
    return _DOUBLED.sub(
        "", spelling.replace("th", "t").replace("dh", "d").replace("w", "v").replace("y", "i")
    )
