"""Labelled sentences as templates: other names, other spellings, the other script."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random

from mlner.pairs import pair_settings
from mlner.tags import Span
from mlner.training.examples import Example
from mlner_preprocessing import romanize, script_of

Name = tuple[str, ...]

_SWAP, _ROMANIZE, _HANDLE = 0.7, 0.3, 0.9
_OWN_NAMES_WEIGHT = 2
_SUFFIX, _DROP_VOWEL, _STRETCH = 0.25, 0.04, 0.03
# Ways to case a sentence: the share of copies, what is done to a word, and to what share of the words.
_CASINGS = [
    (0.25, str.lower, 1),
    (0.02, str.upper, 1),
    (0.04, str.capitalize, 1),
    (0.12, str.capitalize, 0.25),
]
_VOWELS = "aeiou"
# For a new type: the shares of its names that get a rare word or made-up ones, and of other words dropped.
_RARE_WORD, _MADE_UP, _DROP_WORD = 0.3, 0.3, 0.2
_MIN_RARE_LENGTH = 4


class Augmenter:
    def __init__(
        self,
        examples: Iterable[Example],
        *,
        chat: bool = False,
        romanizations: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """Swaps among the names of `examples`. With `chat`, it also respells them and adds suffixes."""
        self._chat = chat
        self._romanizations = romanizations or {}
        # By label, form and language. The names of a list belong to no language.
        self._lists: dict[tuple[str, str, str | None], list[list[Name]]] = defaultdict(list)
        found: dict[tuple[str, str], list[Name]] = defaultdict(list)
        for example in examples:
            for start, end, label in example.spans:
                found[label, example.language].append(tuple(example.words[start:end]))
        for (label, language), names in found.items():
            self.add_names(label, names, _OWN_NAMES_WEIGHT, language)

    def add_names(
        self, label: str, names: Iterable[Name], weight: int = 1, language: str | None = None
    ) -> None:
        """Each list is drawn from equally often, times its weight, however long it is.

        Names from labelled text carry their `language`'s endings, and so go only into its sentences.
        """
        by_form = defaultdict(list)
        for name in dict.fromkeys(names):
            by_form[_form(name)].append(name)
        for form, of_form in by_form.items():
            self._lists[label, form, language] += [of_form] * weight

    def copies(self, examples: Sequence[Example], count: int, random: Random) -> list[Example]:
        """`count` changed copies of those `examples` that have names."""
        templates = [example for example in examples if example.spans]
        return (
            [self._changed(example, random) for example in random.choices(templates, k=count)]
            if templates
            else []
        )

    def romanized(self, example: Example, random: Random) -> Example:
        """In Latin letters, as people typed each word where that is known."""
        words = [
            word if word.isascii() else random.choice(self._romanizations.get(word) or [_typed(word)]) or word
            for word in example.words
        ]
        if random.random() < 0.5:
            for start, end, _ in example.spans:
                words[start:end] = [word[0].upper() + word[1:] for word in words[start:end]]
        return replace(example, words=words)

    def _changed(self, example: Example, random: Random) -> Example:
        words: list[str] = []
        spans = []
        position = 0
        for start, end, label in example.spans:
            words += self._between_names(example.words[position:start], random)
            name = list(example.words[start:end])
            if random.random() < _SWAP:
                name = self._another(name, label, example.language, random)
            spans.append(Span(len(words), len(words) + len(name), label))
            words += name
            position = end
        words += self._between_names(example.words[position:], random)
        changed = replace(example, words=_recased(words, random), spans=spans)
        if (
            self._chat
            and random.random() < _ROMANIZE
            and not all(word.isascii() for word in words if word[0].isalpha())
        ):
            return self.romanized(changed, random)
        return changed

    def _between_names(self, words: Sequence[str], random: Random) -> Sequence[str]:
        """Common words are respelt too, or the network would learn that a strange spelling is a name."""
        return [_respelt(word, random) if word.isalpha() else word for word in words] if self._chat else words

    def _another(self, old: list[str], label: str, language: str, random: Random) -> list[str]:
        form = _form(old)
        as_hashtag = self._chat and form == "#" and random.random() < 0.6
        # Real handles are masked, so only ones made of names can show what a handle's letters say.
        as_handle = form == "@" and random.random() < _HANDLE
        kind = (label, "latin" if as_hashtag or as_handle else form)
        own = self._lists.get((*kind, language), [])
        lists = own + self._lists.get((*kind, None), [])
        if not lists:
            return old
        chosen = random.randrange(len(lists))
        name = list(random.choice(lists[chosen]))
        has_ending = chosen < len(own)
        if as_hashtag or as_handle:
            name = [form + "".join(word[0].upper() + word[1:] for word in name if word[0].isalnum())]
        elif self._chat and form != "#":
            index = random.randrange(len(name))
            name[index] = _respelt(name[index], random)
            suffixes = (
                pair_settings(language).get("suffixes", {}).get("latin" if form == "latin" else "native", [])
            )
            # A pair with one or two suffixes, such as Hindi's ji, uses them seldom.
            share = _SUFFIX * min(1, len(suffixes) / 8)
            if not has_ending and name[-1][0].isalpha() and random.random() < share:
                name[-1] = _joined(name[-1], random.choice(suffixes))
        return [word.lower() for word in name] if "".join(old).islower() else name


class NewTypeAugmenter(Augmenter):
    """A few names are soon learnt by heart. With strange words in their place, their contexts are learnt."""

    def __init__(self, examples: Sequence[Example], labels: Collection[str], text: Sequence[Example]) -> None:
        """The rare words come from `text`, but not from its names, which are of other types."""
        super().__init__(examples)
        self._labels = labels
        self._name_words: dict[tuple[str, str], list[str]] = defaultdict(list)
        for example in examples:
            for start, end, label in example.spans:
                for word in example.words[start:end]:
                    self._name_words[label, _form([word])].append(word)
        self._rare_words: dict[str, list[str]] = defaultdict(list)
        in_names = {
            word.lower() for item in text for span in item.spans for word in item.words[slice(*span[:2])]
        }
        for word, count in Counter(word.lower() for example in text for word in example.words).items():
            if count == 1 and word not in in_names and word[0].isalpha() and len(word) >= _MIN_RARE_LENGTH:
                self._rare_words[_form([word])].append(word)

    def _between_names(self, words: Sequence[str], random: Random) -> Sequence[str]:
        return [word for word in words if random.random() >= _DROP_WORD]

    def _another(self, old: list[str], label: str, language: str, random: Random) -> list[str]:
        name = list(super()._another(old, label, language, random))
        if label not in self._labels:
            return name
        draw, index = random.random(), random.randrange(len(name))
        if draw < _RARE_WORD:
            name[index] = random.choice(self._rare_words[_form([name[index]])] or [name[index]])
        elif draw < _RARE_WORD + _MADE_UP:
            for at in {index, random.randrange(len(name))}:
                head, tail = name[at], random.choice(self._name_words[label, _form([name[at]])] or [name[at]])
                name[at] = head[: (len(head) + 1) // 2] + tail[len(tail) // 2 :].lower()
        return name


def _form(name: Sequence[str]) -> str:
    """Names stand in for each other only within one script, or as hashtags, or as mentions."""
    return name[0][0] if name[0].startswith(("#", "@")) else script_of("".join(name))


def _recased(words: list[str], random: Random) -> list[str]:
    draw = random.random()
    for share, change, of_words in _CASINGS:
        if (draw := draw - share) < 0:
            return [change(word) if random.random() < of_words else word for word in words]
    return words


@lru_cache(maxsize=2**19)
def _typed(word: str) -> str:
    return romanize(word).replace("ii", "i").replace("uu", "u").replace("aa", "a")


def _respelt(word: str, random: Random) -> str:
    vowels = [index for index, letter in enumerate(word) if letter in _VOWELS and index]
    draw = random.random()
    if len(vowels) > 1 and draw < _DROP_VOWEL:
        index = random.choice(vowels)
        return word[:index] + word[index + 1 :]
    if vowels and draw > 1 - _STRETCH:
        index = random.choice([vowels[-1], len(word) - 1])
        return word[:index] + word[index] * random.randint(1, 3) + word[index:]
    return word


def _joined(word: str, suffix: str) -> str:
    # A vowel sign takes the place of the word's last sign or virama.
    starts_with_sign = not suffix[0].isalpha()
    return (word[:-1] if starts_with_sign and not word[-1].isalnum() else word) + suffix
