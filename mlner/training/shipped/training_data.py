"""Every sentence and name that the shipped models learn from, read once and sorted by kind."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from mlner.training.augmentation import Augmenter
from mlner.training.examples import Example, split_off, without_personal_data
from mlner.training.privacy import is_personal_word, masked
from mlner.training.shipped.data_folder import WRITTEN, DataFolder, Posts
from mlner.training.shipped.name_lists import Names, fill_augmenter, read_name_lists
from mlner_preprocessing import NAME_NORMALIZER

_HELD_BACK = 0.03
# Stands in for handles, links and long numbers, which get no word vectors.
_PERSONAL = "http"


@dataclass
class TrainingData:
    folder: DataFolder
    pairs: Sequence[str]
    # Full names that no model may learn from, because the audit measures with them.
    withheld_names: Sequence[str]

    @property
    def labelled(self) -> list[Example]:
        """All the model-labelled sentences that are trained on."""
        return self.real + self.written + self.wiki

    @property
    def real(self) -> list[Example]:
        return self._real_split[0]

    @property
    def held_back(self) -> list[Example]:
        """Real posts that choose the epoch and scale the scores, so that no dev file does."""
        return self._real_split[1]

    @cached_property
    def written(self) -> list[Example]:
        files = (self.folder.written_posts(pair, kind) for pair in self.pairs for kind in WRITTEN)
        return self.without_withheld(example for file in files for example in file)

    @cached_property
    def wiki(self) -> list[Example]:
        return self.without_withheld(example for part in self._wiki for example in part.labelled)

    @cached_property
    def corpora(self) -> list[Example]:
        return without_personal_data(self.without_withheld(self.folder.corpora()))

    @cached_property
    def unlabelled(self) -> list[Example]:
        parts = self._posts + self._wiki
        return without_personal_data(example for part in parts for example in part.unlabelled)

    def posts_of(self, pair: str) -> list[Example]:
        """The pair's real and model-written posts, labelled or not."""
        posts = self._posts[self.pairs.index(pair)]
        return without_personal_data(posts.labelled + posts.unlabelled) + of_pair(self.written, pair)

    @cached_property
    def running_text(self) -> list[list[str]]:
        """The real posts and Wikipedia sentences, sorted, so that new labels leave it as it is."""
        parts = self._posts + self._wiki
        lines = {tuple(example.words) for part in parts for example in part.labelled + part.unlabelled}
        return list(map(_with_stand_ins, sorted(lines)))

    @cached_property
    def name_lists(self) -> list[Names]:
        return read_name_lists(self.folder, self._allowed)

    @cached_property
    def augmenter(self) -> Augmenter:
        romanizations = defaultdict(list)
        native_spellings = []
        for pair in self.pairs:
            aligned = (spelling for words in self.folder.aligned_sentences(pair) for spelling in words)
            counts = Counter([*self.folder.lexicon(pair), *aligned])
            spellings = [
                (native, roman) for native, roman in counts if roman.isalpha() and not native.isascii()
            ]
            for native, roman in spellings:
                romanizations[native].append(roman)
            native_spellings.append(
                {roman: native for native, roman in sorted(spellings, key=counts.__getitem__)}
            )
        augmenter = Augmenter(self.labelled, chat=True, romanizations=romanizations)
        fill_augmenter(augmenter, self.name_lists, native_spellings, self._allowed)
        return augmenter

    def without_withheld(self, examples: Iterable[Example]) -> list[Example]:
        return [
            item
            for item in examples
            if all(self._allowed(item.words[start:end]) for start, end, label in item.spans if label == "PER")
        ]

    def _allowed(self, name: Sequence[str]) -> bool:
        return NAME_NORMALIZER("".join(name)) not in self._withheld_keys

    @cached_property
    def _withheld_keys(self) -> set[str]:
        return set(NAME_NORMALIZER.many(self.withheld_names))

    @cached_property
    def _posts(self) -> list[Posts]:
        return [self.folder.real_posts(pair) for pair in self.pairs]

    @cached_property
    def _wiki(self) -> list[Posts]:
        return [self.folder.wiki(pair) for pair in self.pairs]

    @cached_property
    def _real_split(self) -> tuple[list[Example], list[Example]]:
        labelled = self.without_withheld(example for part in self._posts for example in part.labelled)
        return split_off(without_personal_data(labelled), _HELD_BACK, seed=0)


def of_pair(examples: Iterable[Example], pair: str) -> list[Example]:
    return [example for example in examples if example.language == pair]


def _with_stand_ins(words: Sequence[str]) -> list[str]:
    # Only masking finds the parts of a handle or an address that is several tokens.
    changes = zip(words, masked(words, seed=0), strict=True)
    return [_PERSONAL if word != new or is_personal_word(word) else word for word, new in changes]
