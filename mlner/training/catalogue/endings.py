"""Case endings, learnt from mentions that are another mention with something on its end.

The lists of names hold no endings, so they show how often a name ends in the same way by chance.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from mlner.names.data import ENTITIES, read_table, word_lists
from mlner.names.endings import ANY_NAME, CONTEXT, MAX_ENDING, MIN_STEM, PEOPLE, THINGS, inflected
from mlner.pairs import known_pairs, pair_settings
from mlner.training.examples import Example
from mlner_preprocessing import script_of

# An ending and what it replaces at the end of the name.
Rule = tuple[str, str]

# How many different names must show an ending.
_MIN_NAMES = 4
# How many times as often as by chance: to take it from a known name, from any name, and after given letters.
_KNOWN_ODDS, _ANY_ODDS, _CONTEXT_ODDS = 3, 10, 3
# These take the place of a final m.
_FINAL_M = {"த்த": "ம்", "ത്ത": "ം"}
_MIN_BASE = 4
_MIN_LATIN_ENDING = 2
_DRAVIDIAN_BLOCKS, _BLOCK_SIZE, _VIRAMA = range(0x0B80, 0x0D80), 0x80, 0x4D


def ending_table(examples: Sequence[Example], names: Iterable[tuple[str, str]]) -> str:
    """The content of `endings.tsv`, from labelled sentences and from (label, name) with no endings."""
    listed = [
        (label, text) for name, label, more in read_table(ENTITIES) for text in (name, *more.split("|"))
    ]
    labelled = [(label, item.words[end - 1]) for item in examples for _, end, label in item.spans]
    plain = [*names, *listed]
    written = {kind: words.split() for kind, words in word_lists()["endings"].items()}
    given = [_rule_for(ending) for ending in (*written["known"], *written["unknown"], *_suffixes_of_pairs())]
    rows = []
    for group in (PEOPLE, THINGS):
        counts = _Counts(Counter(_last_words(labelled + listed, group)), set(_last_words(plain, group)))
        for rule in {*counts.learnt(), *given}:
            if rule[0] in written["unknown"] and rule in given:
                rows.append((*rule, group, ANY_NAME))
            elif rule[0] in written["known_only"]:
                rows.append((*rule, group, ""))
            elif rule[0] not in written["rejected"]:
                rows.append((*rule, group, " ".join(counts.sure_after(rule))))
    return "".join(
        "\t".join(row) + "\n" for row in [("ending", "restored", "of", "sure after"), *sorted(rows)]
    )


class _Counts:
    def __init__(self, mentions: Counter[str], plain: set[str]) -> None:
        self._mentions = mentions
        self._bases = {word for word, count in mentions.items() if count > 1 and len(word) >= _MIN_BASE}
        self._restorable = ["", *word_lists()["endings"]["restored"].split()]
        self._shown = Counter(rule for word in mentions if word not in plain for rule in self._rules_in(word))
        self._by_chance = Counter(rule for word in plain for rule in self._rules_in(word))
        self._tails = Counter(word[-n:] for word in plain for n in range(1, len(word) - 1))
        self._contexts = [tail for tail in sorted(self._tails) if len(tail) == CONTEXT]
        self._mention_count, self._base_count, self._plain_count = (
            Counter(map(_script, words)) for words in (mentions, self._bases, plain)
        )

    def _rules_in(self, word: str) -> Iterator[Rule]:
        for at in range(max(MIN_STEM, len(word) - MAX_ENDING), len(word)):
            for restored in self._restorable:
                base = word[:at] + restored
                is_commoner = base in self._bases and self._mentions[base] > self._mentions[word]
                if is_commoner and _may_replace(word[at:], restored):
                    yield word[at:], restored

    def learnt(self) -> Iterator[Rule]:
        for rule, names in self._shown.items():
            script = _script(rule[0])
            scale = self._mention_count[script] / (self._plain_count[script] + 1)
            if names >= max(_MIN_NAMES, _KNOWN_ODDS * min(scale, 1) * self._by_chance[rule]):
                yield rule

    def sure_after(self, rule: Rule) -> list[str]:
        """The last letters of the unknown names that it is taken from."""
        ending, restored = rule
        if self._shown[rule] < max(self._shown[ending, other] for other in self._restorable):
            return []
        script = _script(ending)
        rate = self._shown[rule] / (self._base_count[script] + 1)
        if rate * self._plain_count[script] >= _ANY_ODDS * (self._tails[ending] + 1):
            return [ANY_NAME]
        return [
            context
            for context in self._contexts
            if _script(context) == script
            and rate * self._tails[context + restored]
            >= _CONTEXT_ODDS * (self._tails[context + ending] + 0.1)
        ]


def _may_replace(ending: str, restored: str) -> bool:
    """Not a digit or another spelling of the name's own end. Only a vowel takes the place of a vowel."""
    if ending[0] == restored[:1] or (restored and _script(ending) != _script(restored)):
        return False
    if ending.isascii():
        fits = not restored or (ending[0] in "aeiy") == (restored in "aeu")
        return fits and ending.isalpha() and len(set(ending)) >= _MIN_LATIN_ENDING + len(restored)
    replaces_vowel = restored and _is_mark(restored[0]) and "ANUSVARA" not in unicodedata.name(restored[0])
    return _is_mark(ending[0]) or not replaces_vowel


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def _script(word: str) -> str:
    """Of the last character, which may be a vowel sign."""
    return unicodedata.name(word[-1], "?").split()[0] if not word[-1].isascii() else script_of(word[-1])


def _last_words(names: Iterable[tuple[str, str]], group: str) -> Iterator[str]:
    for label, text in names:
        word = text.rpartition(" ")[2]
        if word[:1].isalpha() and (label == "PER") == (group == PEOPLE):
            yield inflected(word).lower()


def _suffixes_of_pairs() -> Iterator[str]:
    for pair in known_pairs():
        for suffixes in pair_settings(pair).get("suffixes", {}).values():
            yield from (suffix for suffix in suffixes if len(suffix) > 1 or not suffix.isascii())


def _rule_for(ending: str) -> Rule:
    """A Dravidian ending that starts with a vowel sign takes the place of a virama."""
    first = ord(ending[0])
    if first in _DRAVIDIAN_BLOCKS and _is_mark(ending[0]):
        return inflected(ending), chr(first - first % _BLOCK_SIZE + _VIRAMA)
    return inflected(ending), _FINAL_M.get(ending[:3], "")
