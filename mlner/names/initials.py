"""Latin letters that are spelt out in an Indic script: बीजेपी is BJP, and எம்.எஸ்.தோனி is MS Dhoni."""

import re
from functools import cache
from itertools import islice, product

from mlner.names.data import word_lists
from mlner.names.spelling import JOINERS, Form, is_indic

_MAX_READINGS = 16
_SEPARATORS = re.compile(r"[\s.#]+")
_WITHOUT_JOINERS = str.maketrans("", "", JOINERS)


def abbreviations_of(form: Form) -> list[str]:
    """What the whole text spells, in lower case. Tamil has one sign for B and P, so it may give several."""
    if form.spelling.isascii():
        return []
    letters = _letters(form.spelling)
    return list(map("".join, islice(product(*letters), _MAX_READINGS))) if len(letters) > 1 else []


def with_latin_initials(text: str) -> str:
    """`text` with the initials before a name in Latin letters."""
    if not is_indic(text):
        return text
    *words, last = _SEPARATORS.split(text.translate(_WITHOUT_JOINERS).strip(". #"))
    initials = ""
    while words and (letters := _letters(words[0])):
        initials += "".join(choices[0] for choices in letters)
        del words[0]
    return " ".join([initials, *words, last]) if initials else text


def _letters(word: str) -> list[str]:
    """The choices for each letter, or nothing if the word is not made of letter names."""
    whole, one, meanings = _letter_names()
    return [meanings[name] for name in one.findall(word)] if whole.fullmatch(word) else []


@cache
def _letter_names() -> tuple[re.Pattern[str], re.Pattern[str], dict[str, str]]:
    meanings: dict[str, str] = {}
    for letter, names in word_lists()["letters"].items():
        for name in names.split():
            meanings[name] = meanings.get(name, "") + letter
    any_name = "|".join(sorted(meanings, key=len, reverse=True))
    return re.compile(f"(?>{any_name})++"), re.compile(any_name), meanings
