"""The few runs of words in a batch that may be listed names, found with one set lookup for most words.

Words are compared by their shape: a form that is coarser than any that can match, and far quicker to make.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, compress, islice

from mlner.names.endings import all_endings
from mlner.names.spelling import SIGNS, forms_of, is_abbreviation, spelling_of
from mlner_preprocessing import romanize, split_words, unicode_form

# These may stand inside a name. Any other punctuation ends it.
_CONNECTORS = frozenset(".-&'’+:/") | {"and"}
_MAX_CONNECTORS = 2
_MAX_REMEMBERED_WORDS, _MAX_REMEMBERED_LENGTH = 150_000, 1_000
_CLUSTERS = {
    "zh": "l",
    "ch": "s",
    "ce": "se",
    "ci": "si",
    "x": "ks",
    "റ്റ": "t",
    "ന്റ": "nt",
    "ற்ற": "tr",
    "ज्ञ": "gy",
}
# Each letter stands for all of its group. The inherent vowel and aspiration are left out.
_LETTER_GROUPS = ("kcgq", "sjz", "td", "pbf", "nm", "iey", "uovw", "r", "l", *"0123456789\n")
_LAST_INDIC = 0x0D7F
_DOUBLED = re.compile(r"(.)(?=\1)")
# A name with a longer shape is looked for under any ending, and a shorter one only under a known one.
_DISTINCTIVE = 6
# Shorter shapes say too little. Latin letters show their vowels, so they are asked for more.
_MIN_SHAPE, _MIN_LATIN_SHAPE = 3, 5


class Prefilter:
    def __init__(self, names: Sequence[str]) -> None:
        split = [[word for word in split_words(name) if word not in _CONNECTORS] or [name] for name in names]
        shapes = iter(_shapes(chain.from_iterable(split)))
        # By the shapes of a name's first words: the shapes that may come next.
        next_words: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for words in split:
            own = tuple(islice(shapes, len(words)))
            for count in range(1, len(own)):
                next_words[own[:count]].update(_stems(own[count]))
        self._next_words = {first: tuple(stems) for first, stems in next_words.items()}
        # As one word, since a hashtag runs a name's words together.
        loose = _shapes(form.text for form in forms_of(names) if not is_abbreviation(form))
        self._shapes = set(loose)
        stems = [stem for shape in loose for stem in _stems(shape)]
        self._stems, self._latin_stems = _by_start(stems, _MIN_SHAPE), _by_start(stems, _MIN_LATIN_SHAPE)
        spellings = list(map(spelling_of, names))
        self._spellings = set(spellings)
        self._beginnings = _by_start(spellings, 2)
        # The shape of each word seen so far, the words that may be a name, and those that may start one.
        self._memory: tuple[dict[str, str], set[str], dict[str, tuple[str, ...]]] = ({}, set(), {})

    def candidates(self, sentences: Sequence[Sequence[str]]) -> list[tuple[int, int, int]]:
        """(sentence, start, end) of each run, in order."""
        shapes, whole_names, first_words = self._memory
        if new := list(set(chain.from_iterable(sentences)).difference(shapes)):
            found = dict(zip(new, _shapes(new), strict=True))
            whole_names.update(compress(new, map(self._may_be_name, new, found.values())))
            for word, shape in found.items():
                if (shape,) in self._next_words and word[:1].isalnum():
                    first_words[word] = self._next_words[shape,]
            # Last, so that another thread never takes a word for done before it is.
            shapes.update(found)
            if len(shapes) > _MAX_REMEMBERED_WORDS or max(map(len, new)) > _MAX_REMEMBERED_LENGTH:
                self._memory = ({}, set(), {})
        runs = []
        for at, words in enumerate(sentences):
            for start, word in enumerate(words):
                if word in whole_names:
                    runs.append((at, start, start + 1))
                if word in first_words and start + 1 < len(words):
                    following = words[start + 1]
                    if shapes[following].startswith(first_words[word]) or following in _CONNECTORS:
                        runs += [(at, start, end) for end in self._ends(words, start, shapes)]
        return runs

    def _may_be_name(self, word: str, shape: str) -> bool:
        if word.isascii():
            stems = self._latin_stems.get(shape[:_MIN_LATIN_SHAPE])
        else:
            stems = self._stems.get(shape[:_MIN_SHAPE])
        if shape in self._shapes or (stems and _has_stem(shape, stems)):
            return True
        letters = word.lstrip(SIGNS).replace("_", "").lower()
        return letters in self._spellings or letters.startswith(self._beginnings.get(letters[:2], ()))

    def _ends(self, words: Sequence[str], start: int, shapes: dict[str, str]) -> list[int]:
        ends = []
        first: tuple[str, ...] = (shapes[words[start]],)
        connectors = 0
        for at in range(start + 1, len(words)):
            if words[at] in _CONNECTORS and connectors < _MAX_CONNECTORS:
                connectors += 1
                continue
            shape, connectors = shapes[words[at]], 0
            if not words[at][:1].isalnum() or not _has_stem(shape, self._next_words.get(first, ())):
                break
            ends.append(at + 1)
            first += (shape,)
        return ends


def _has_stem(shape: str, stems: tuple[str, ...]) -> bool:
    """Whether `shape` is one of `stems`, with or without an ending."""
    if not shape.startswith(stems):
        return False
    endings = _ending_shapes()
    return any(
        shape == stem or len(stem) >= _DISTINCTIVE or (len(stem) > 1 and shape[len(stem) :] in endings)
        for stem in filter(shape.startswith, stems)
    )


def _by_start(texts: Iterable[str], length: int) -> dict[str, tuple[str, ...]]:
    """Those that have `length` characters, by those characters."""
    groups = defaultdict(list)
    for text in texts:
        if len(text) >= length:
            groups[text[:length]].append(text)
    return {start: tuple(group) for start, group in groups.items()}


def _stems(shape: str) -> tuple[str, ...]:
    """An ending may take the place of a last vowel or m."""
    return (shape, shape[:-1]) if len(shape) > _MIN_LATIN_SHAPE and shape[-1] in "iun" else (shape,)


def _shapes(words: Iterable[str]) -> list[str]:
    """`Swiggy` and ஸ்விக்கி are both `suiki`."""
    text = "".join([word.replace("\n", "") + "\n" for word in words]).lower()
    text = unicode_form("NFKC", text)
    for cluster, letters in _CLUSTERS.items():
        text = text.replace(cluster, letters)
    return _DOUBLED.sub("", text.translate(_shape_table())).split("\n")[:-1]


@cache
def _shape_table() -> list[str | None]:
    """Characters beyond it stay as they are."""
    groups = {letter: group[0] for group in _LETTER_GROUPS for letter in group}
    spoken = romanize("|".join(map(chr, range(0x80, _LAST_INDIC + 1)))).replace("zh", "l").replace("ch", "s")
    letters = [*map(chr, range(0x80)), *spoken.split("|")]
    table = ["".join(groups.get(letter, "") for letter in sound) or None for sound in letters]
    # Up to the joiners and dashes.
    return table + [None] * (0x2020 - len(table))


@cache
def _ending_shapes() -> frozenset[str]:
    """An ending's first letter may merge with the name's last."""
    shapes = _shapes(all_endings())
    return frozenset(["", *shapes, *(shape[1:] for shape in shapes)])
