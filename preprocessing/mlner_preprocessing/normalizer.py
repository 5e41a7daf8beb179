"""One key for the many spellings and scripts of a word."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mlner_preprocessing.romanizer import Romanizer, romanize
from mlner_preprocessing.splitter import is_plain_word

Rule = tuple[str, str]

_STRETCHED = re.compile(r"(e)ee+|(o)oo+")
_REPEATED = re.compile(r"([a-z])(?=\1)")
_DECIMAL_POINT = re.compile(r"(?<=\d)\.(?=\d)")
# Inside a word these carry no sound: B.J.P. is BJP, and #Modi is Modi.
_SILENT = str.maketrans("", "", " \n<>#@_.-'’,:;!?\"()")


class Normalizer:
    """Romanises, lower-cases and squeezes a word, then rewrites it by `rules`, in order.

    A rule replaces one literal string with another; `<` and `>` stand for the edges of the word.
    """

    def __init__(self, rules: Iterable[Sequence[str]] = (), letters: Mapping[str, str] | None = None) -> None:
        self.rules: list[Rule] = [(old, new) for old, new in rules]
        self._romanize = romanize if letters is None or letters == romanize.letters else Romanizer(letters)

    def __call__(self, word: str) -> str:
        return self.many([word])[0]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Normalizer) and self.to_dict() == other.to_dict()

    def many(self, words: Sequence[str]) -> list[str]:
        """The key of each word. Much faster than a call for each."""
        return self.rewrite(self.squeeze(self.spell(words)))

    def spell(self, words: Sequence[str]) -> list[str]:
        """Each word in Latin letters, case kept, without silent punctuation unless that is all it has."""
        spelt = [word if word.isalnum() or is_plain_word(word) else _without_silent(word) for word in words]
        foreign = [index for index, word in enumerate(spelt) if not word.isascii()]
        if foreign:
            romanized = self._romanize("\n".join([spelt[index] for index in foreign]))
            for index, word in zip(
                foreign, romanized.replace("<", "").replace(">", "").split("\n"), strict=True
            ):
                spelt[index] = word
        return spelt

    @staticmethod
    def squeeze(spelt: Sequence[str]) -> str:
        """`<word><word>...` in lower case, with no letter doubled: what the rules work on."""
        if not spelt:
            return ""
        joined = _STRETCHED.sub(r"\1\2", f"<{'><'.join(spelt)}>".lower())
        return _REPEATED.sub("", joined.replace("ee", "i").replace("oo", "u"))

    def rewrite(self, squeezed: str) -> list[str]:
        for old, new in self.rules:
            squeezed = squeezed.replace(old, new)
        return squeezed[1:-1].split("><") if squeezed else []

    def to_dict(self) -> dict[str, Any]:
        """The arguments that make this normaliser again."""
        return {"rules": [list(rule) for rule in self.rules], "letters": self._romanize.letters}


def _without_silent(word: str) -> str:
    if "." in word:
        word = _DECIMAL_POINT.sub("·", word)
    return word.translate(_SILENT) or word[:1].strip("\n<>")


def _rules(text: str) -> list[list[str]]:
    return [rule.split(":") for rule in text.split()]


_SPELLINGS = "zh:l ph:f sh:s ck:k kh:k gh:g jh:j th:t dh:d bh:b w:v q:k x:ks z:j ou:au iya:ia"
_UNDOUBLE = "tt:t dd:d kk:k ss:s ll:l chch:ch"

# Cautious, and the same for every pair: it decides which mentions count as one name.
NAME_NORMALIZER = Normalizer(_rules(f"{_SPELLINGS} {_UNDOUBLE} ay>:ai> ey>:e> y>:i>"))
# Coarse, for the model's features: voiced and voiceless are one, as they are in Tamil script.
SOUND_NORMALIZER = Normalizer(
    _rules(f"{_SPELLINGS} ch:s ce:se ci:si c:k g:k d:t b:p f:p {_UNDOUBLE} pp:p ay>:ai> ey>:e> y>:i>")
)
