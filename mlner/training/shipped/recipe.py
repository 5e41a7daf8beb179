"""One base on all the pairs, then each pair tuned from it with the big tables frozen."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from mlner.model.network.tables import Pretrained
from mlner.pipeline.tagger import Tagger
from mlner.training.augmentation import Augmenter
from mlner.training.checkpoint import Checkpoint
from mlner.training.embeddings import pretrain_vectors
from mlner.training.examples import Example, split_off
from mlner.training.history import History
from mlner.training.network.starting_point import fresh_network, inherited_network
from mlner.training.network.stored_network import StoredNetwork
from mlner.training.network.trainer import Trainer
from mlner.training.presets import Settings
from mlner.training.shipped.data_folder import DataFolder
from mlner.training.shipped.name_lists import Names, fill_augmenter, hash_names, read_name_lists
from mlner.training.shipped.pieces import piece_table
from mlner.training.shipped.sources import LABELS
from mlner_preprocessing import NAME_NORMALIZER, Normalizer, split_words

# The base has no word vocabulary: its hashed table knows whole words, and each pair adds its own.
BASE_SETTINGS = Settings(
    epochs=12, batch_size=64, table_rows=2**18, table_width=48, vocabulary_limit=0, augment=0.5
)
PAIR_SETTINGS = replace(
    BASE_SETTINGS, epochs=2, learning_rate=0.0007, table_rate=0.0, vocabulary_limit=12_000, augment=0.25
)
_HELD_BACK = 0.04
_CORPUS_SHARE, _ROMANIZED_SHARE = 0.3, 0.5
_VECTOR_EPOCHS = 10


@dataclass
class Recipe:
    data: DataFolder
    pairs: Sequence[str]
    # Full names that no model may learn from, because the audit measures with them.
    withheld_names: Sequence[str]

    def pretrain(self) -> Pretrained:
        sentences = [words for pair in self.pairs for words in self.data.unlabelled(pair)]
        for pair in self.pairs:
            sentences += [
                split_words(" ".join(word for word, _ in words))
                for words in self.data.aligned_sentences(pair)
            ]
        return Pretrained(
            *piece_table(), *pretrain_vectors(sentences, _VECTOR_EPOCHS), *hash_names(self.name_lists)
        )

    def train_base(
        self, pretrained: Pretrained, checkpoint: Checkpoint, settings: Settings = BASE_SETTINGS
    ) -> tuple[StoredNetwork, History]:
        train, held_back = self.examples_of(self.pairs)
        start = fresh_network(train, LABELS, "base", settings, pretrained)
        return self._fit(start, settings, train, held_back, self.corpora, checkpoint)

    def tune_pair(
        self,
        pair: str,
        normalizer: Normalizer,
        base: Tagger,
        checkpoint: Checkpoint,
        settings: Settings = PAIR_SETTINGS,
    ) -> tuple[StoredNetwork, History]:
        train, held_back = self.examples_of([pair])
        start = inherited_network(base, train, LABELS, pair, normalizer, settings)
        # Real posts count twice: the other sentences are full of names, and teach that a rare word is one.
        real = _among(train, self._real)
        return self._fit(start, settings, train + real, held_back, [], checkpoint)

    def examples_of(self, pairs: Sequence[str]) -> tuple[list[Example], list[Example]]:
        """(train, held back). The held-back posts stop training and scale the scores, so no dev file does."""
        train, held_back = self._split
        return [item for item in train if item.language in pairs], [
            item for item in held_back if item.language in pairs
        ]

    def running_text(self, pair: str) -> list[Sequence[str]]:
        """What `auto` knows the pair by."""
        return [*self.data.unlabelled(pair), *(item.words for item in self.examples_of([pair])[0])]

    @cached_property
    def corpora(self) -> list[Example]:
        return self._without_withheld(self.data.corpora())

    @cached_property
    def name_lists(self) -> list[Names]:
        return read_name_lists(self.data, self._allowed)

    @cached_property
    def _split(self) -> tuple[list[Example], list[Example]]:
        posts = [item for pair in self.pairs for item in (*self._real[pair], *self._written[pair])]
        train, held_back = split_off(self._without_withheld(posts), _HELD_BACK, seed=0)
        return train + self._without_withheld(
            [item for pair in self.pairs for item in self.data.wiki(pair)]
        ), held_back

    @cached_property
    def _real(self) -> dict[str, list[Example]]:
        return {pair: self.data.real_posts(pair) for pair in self.pairs}

    @cached_property
    def _written(self) -> dict[str, list[Example]]:
        return {pair: self.data.written_posts(pair) for pair in self.pairs}

    @cached_property
    def _augmenter(self) -> Augmenter:
        romanizations = defaultdict(list)
        native_spellings = []
        for pair in self.pairs:
            counts = Counter(
                [*self.data.lexicon(pair), *(w for words in self.data.aligned_sentences(pair) for w in words)]
            )
            spellings = [
                (native, roman) for native, roman in counts if roman.isalpha() and not native.isascii()
            ]
            for native, roman in spellings:
                romanizations[native].append(roman)
            native_spellings.append(
                {roman: native for native, roman in sorted(spellings, key=counts.__getitem__)}
            )
        augmenter = Augmenter(self._split[0], chat=True, romanizations=romanizations)
        fill_augmenter(augmenter, self.name_lists, native_spellings, self._allowed)
        return augmenter

    def _fit(
        self,
        start: StoredNetwork,
        settings: Settings,
        train: list[Example],
        held_back: list[Example],
        corpora: list[Example],
        checkpoint: Checkpoint,
    ) -> tuple[StoredNetwork, History]:
        # The written posts have the most varied frames, so they make half of the templates.
        written = _among(train, self._written)

        def extras(random: Random) -> list[Example]:
            count = round(settings.augment * len(train) / 2)
            copies = self._augmenter.copies(train, count, random) + self._augmenter.copies(
                written, count, random
            )
            return copies + [
                self._augmenter.romanized(item, random)
                if item.language != "en" and random.random() < _ROMANIZED_SHARE
                else item
                for item in random.sample(corpora, round(_CORPUS_SHARE * len(corpora)))
            ]

        trainer = Trainer(start, settings, train, held_back)
        return trainer.fit(extras, checkpoint, progress=True), trainer.history

    @cached_property
    def _allowed(self) -> Callable[[Sequence[str]], bool]:
        withheld = set(NAME_NORMALIZER.many(self.withheld_names))
        return lambda name: NAME_NORMALIZER("".join(name)) not in withheld

    def _without_withheld(self, examples: Sequence[Example]) -> list[Example]:
        return [
            item
            for item in examples
            if all(self._allowed(item.words[start:end]) for start, end, label in item.spans if label == "PER")
        ]


def _among(examples: Sequence[Example], by_pair: Mapping[str, Sequence[Example]]) -> list[Example]:
    members = {id(item) for items in by_pair.values() for item in items}
    return [item for item in examples if id(item) in members]
