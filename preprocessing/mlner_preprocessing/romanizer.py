"""Indic scripts to Latin letters, spelt roughly as people type them."""

import re
import unicodedata
from collections.abc import Mapping

from mlner_preprocessing.unicode_forms import unicode_form

# Private-use marks that live only between the steps of `Romanizer.__call__`.
_SCHWA, _ANUSVARA, _CANCEL, _NASAL, _NUKTA = "\ue000", "\ue001", "\ue002", "\ue003", "\ue004"

# The Indic blocks share one layout, so one table by offset serves them all.
_BLOCKS = range(0x0900, 0x0D80, 0x80)
_SCHWA_DROPPING_BLOCKS = range(0x0900, 0x0B00, 0x80)
_TAMIL, _MALAYALAM = 0x0B80, 0x0D00
_VOWELS = "a aa i ii u uu ri li e e e ai o o o au"
_CONSONANTS = "k kh g gh ng ch chh j jh nj t th d dh n th th d dh n n p ph b bh m y r r l l zh v sh sh s h"
_VOWEL_SIGNS = "aa i ii u uu ri ri e e e ai o o o au"
_CHILLUS = "n n r l l k"
# Clusters that are not said as their letters are.
_CLUSTERS = {
    "റ്റ": "ട്ട", "ന്റ": "ന്ട", "ങ്ങ": "ങ", "ഞ്ഞ": "ഞ", "ങ്ക": "ന്ക", "ഞ്ച": "ന്ച", "ഞ്ജ": "ന്ജ", "ച്ച": "ച", "ത്ത": "ത",
    "ஃப": "fa", "ங்க": "ந்க", "ஞ்ச": "ந்ஜ", "ஞ்ஜ": "ந்ஜ", "ற்ற": "ட்ர", "ன்ற": "ன்ட்ர", "ज्ञ": "ग्य",
}  # fmt: skip
# Tamil script has no voicing: a stop is voiced after a nasal and between vowels.
_TAMIL_STOPS = {"k": ("K", "g"), "ch": ("C", "s"), "t": ("T", "d"), "th": ("H", "dh"), "p": ("P", "b")}
_STOP_MARKS = {sound: chr(0xE100 + ord(letter)) for sound, (letter, _) in _TAMIL_STOPS.items()}
_VOICED = {_STOP_MARKS[sound]: voiced for sound, (_, voiced) in _TAMIL_STOPS.items()}
_MARKS = "".join(_VOICED)

_ANY_VOWEL = f"[aeiou{_SCHWA}]"
# Hindi drops the inherent vowel at the end (but Narendra keeps it) and in VC_CV, from the right.
_FINAL_SCHWA = re.compile(f"{_SCHWA}(?![a-z{_NASAL}])(?<![b-df-hj-np-tv-z][ry]{_SCHWA})")
_MEDIAL_SCHWA_REVERSED = re.compile(
    f"({_ANY_VOWEL}h{{0,2}}[b-df-hj-np-tv-z]){_SCHWA}(?=h{{0,2}}[b-df-hj-np-tv-z]{_NASAL}?{_ANY_VOWEL})"
)
_VOICED_STOP = re.compile(f"[{_MARKS}](?<=[aeiounmr].)(?=[aeiou])")
_LABIAL_NASAL = re.compile(f"{_NASAL}(?=[pbm])")
_DRAVIDIAN_NASAL = re.compile(f"{_ANUSVARA}(?=[kgcjtd])")


def default_letters() -> dict[str, str]:
    """What each Indic character becomes before context is applied."""
    letters = {"\u200c": "", "\u200d": "", "\u00ad": "", "\u200b": "", "\ufeff": ""}
    for block in _BLOCKS:
        drops_schwa = block in _SCHWA_DROPPING_BLOCKS
        inherent = _SCHWA if drops_schwa else "a"
        consonants = _CONSONANTS.split()
        if block == _TAMIL:
            consonants = [_STOP_MARKS.get(sound, sound) for sound in consonants]
        offsets = {0x01: _NASAL, 0x02: _NASAL if drops_schwa else _ANUSVARA, 0x03: "h", 0x3C: _NUKTA}
        offsets |= {0x4D: _CANCEL, 0x50: "om", 0x55: "", 0x56: "", 0x57: _CANCEL + "au"}
        offsets |= dict(enumerate(_VOWELS.split(), 0x05))
        offsets |= dict(enumerate((sound + inherent for sound in consonants), 0x15))
        offsets |= dict(enumerate((_CANCEL + sound for sound in _VOWEL_SIGNS.split()), 0x3E))
        offsets |= dict(enumerate("0123456789", 0x66))
        if block == _MALAYALAM:
            offsets |= dict(enumerate(_CHILLUS.split(), 0x7A))
        letters |= {chr(block + at): sound for at, sound in offsets.items() if _assigned(block + at)}
    # Bengali's final t and its ng, and the vowel that Marathi uses for English words.
    letters |= {"ৎ": "t", "ং": "ng", "ॲ": "a"}
    # Latin accents: café and cafe are one word.
    letters |= {
        chr(code): unicodedata.normalize("NFD", chr(code))[0]
        for code in range(0xC0, 0x180)
        if unicodedata.normalize("NFD", chr(code))[0].isascii()
    }
    return letters


def _assigned(code: int) -> bool:
    return unicodedata.category(chr(code)) != "Cn"


class Romanizer:
    def __init__(self, letters: Mapping[str, str]) -> None:
        self.letters = dict(letters)
        self._table = [self.letters.get(chr(code), chr(code)) for code in range(0x2010)]
        self._beyond_table = {old: new for old, new in self.letters.items() if ord(old) >= len(self._table)}

    def __call__(self, text: str) -> str:
        """`text` with Indic letters in Latin; everything else stays, in NFKC."""
        if text.isascii():
            return text
        text = unicode_form("NFKC", text)
        for cluster, spoken in _CLUSTERS.items():
            text = text.replace(cluster, spoken)
        text = text.translate(self._table)
        for old, new in self._beyond_table.items():
            text = text.replace(old, new)
        text = text.replace(f"j{_SCHWA}{_NUKTA}", f"z{_SCHWA}").replace(_NUKTA, "")
        text = text.replace(_SCHWA + _CANCEL, "").replace("a" + _CANCEL, "").replace(_CANCEL, "")
        if _SCHWA in text:
            text = _FINAL_SCHWA.sub("", text)
            text = _MEDIAL_SCHWA_REVERSED.sub(r"\1", text[::-1])[::-1].replace(_SCHWA, "a")
        text = _VOICED_STOP.sub(lambda stop: _VOICED[stop[0]], text)
        for sound, mark in _STOP_MARKS.items():
            text = text.replace(mark, sound)
        text = _LABIAL_NASAL.sub("m", text).replace(_NASAL, "n")
        return _DRAVIDIAN_NASAL.sub("n", text).replace(_ANUSVARA, "m")


romanize = Romanizer(default_letters())
