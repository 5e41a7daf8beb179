"""Wide teachers label the unlabelled posts, a narrow base learns from them, and each pair is tuned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from mlner.model.hashing import Hashes
from mlner.model.network.tables import Pretrained, Table
from mlner.tags import SHIPPED_LABELS
from mlner.training.checkpoint import Checkpoint
from mlner.training.embeddings import pretrain_vectors
from mlner.training.examples import Example
from mlner.training.history import History
from mlner.training.network.starting_point import fresh_network, grown_network
from mlner.training.network.stored_network import StoredNetwork
from mlner.training.network.trainer import Extras, Trainer
from mlner.training.presets import DEFAULT_SHAPE, Settings
from mlner.training.shipped.stripping import stripped
from mlner.training.shipped.teacher import label_with
from mlner.training.shipped.training_data import TrainingData, of_pair
from mlner_preprocessing import Normalizer

_LABELS = list(SHIPPED_LABELS)
_WIDE = replace(DEFAULT_SHAPE, encoder_widths=(256, 128), word_filters=128, lstm_units=64)
# Only the pairs have word vocabularies. Before them, the hashed table knows whole words.
_TEACHER = Settings(
    _WIDE,
    epochs=5,
    stop_on="epochs",
    batch_size=128,
    learning_rate=0.0025,
    table_rate=0.12,
    table_rows=2**19,
    table_width=32,
    dropout=0.2,
    augment=0.3,
    vocabulary_limit=0,
)
# They differ in their seeds and in how they read a word, so that their errors differ.
_TEACHERS = (
    _TEACHER,
    _TEACHER.changed(seed=1, piece_spellings=2, max_characters=16, encoder_widths=(384, 128)),
)
_BASE = replace(
    _TEACHER,
    architecture=DEFAULT_SHAPE,
    epochs=4,
    learning_rate=0.0035,
    table_rate=0.05,
    dropout=0.05,
    word_dropout=0.12,
)
_PAIR = replace(
    _BASE,
    epochs=3,
    stop_on="loss",
    batch_size=64,
    learning_rate=0.001,
    table_rate=0.0,
    dropout=0.1,
    vocabulary_limit=8_000,
    augment=0.15,
)
# The layers that have the same shape in the first teacher and in the student.
_INHERITED = ("word_table", "character", "encoder_0", "crf")

Trained = tuple[StoredNetwork, History]


@dataclass
class Recipe:
    data: TrainingData
    teachers: Sequence[Settings] = _TEACHERS
    base: Settings = _BASE
    pair: Settings = _PAIR
    vector_epochs: int = 5
    # The share of the Wikipedia sentences and public corpora that an epoch draws.
    formal_share: float = 0.35
    # The share of native-script sentences that it also romanises.
    romanized_share: float = 0.2
    # The share of the posts that it also strips of punctuation.
    stripped_share: float = 0.05
    # How many of the teachers' sentences an epoch of the base draws for each pair, at most.
    taught_per_pair: int = 40_000

    def word_vectors(self) -> tuple[Hashes, Table]:
        sentences = list(self.data.running_text)
        Random(0).shuffle(sentences)
        return pretrain_vectors(sentences, self.vector_epochs)

    def train_teacher(
        self, settings: Settings, pretrained: Pretrained, checkpoint: Checkpoint
    ) -> StoredNetwork:
        start = fresh_network(self.data.labelled, _LABELS, "base", settings, pretrained)
        return self._fit_on_all_pairs(start, settings, [], checkpoint)[0]

    def tune_teacher(
        self, pair: str, normalizer: Normalizer, teacher: StoredNetwork, seed: int, checkpoint: Checkpoint
    ) -> StoredNetwork:
        settings = replace(self.pair, epochs=1, seed=seed)
        return self._fit_on_pair(teacher, settings, pair, normalizer, [], checkpoint)[0]

    def teach(self, pair: str, teachers: Sequence[StoredNetwork]) -> list[Example]:
        return self.data.without_withheld(label_with(teachers, of_pair(self.data.unlabelled, pair)))

    def train_base(
        self, teacher: StoredNetwork, taught: Sequence[Example], checkpoint: Checkpoint
    ) -> Trained:
        """The student, which starts with a teacher's tables and first layers."""
        featurizer = replace(teacher.featurizer, architecture=self.base.architecture)
        kept = {name: values for name, values in teacher.weights.items() if name.startswith(_INHERITED)}
        start = StoredNetwork("base", _LABELS, featurizer, kept)
        return self._fit_on_all_pairs(start, self.base, taught, checkpoint)

    def tune_pair(
        self,
        pair: str,
        normalizer: Normalizer,
        base: StoredNetwork,
        taught: Sequence[Example],
        checkpoint: Checkpoint,
    ) -> Trained:
        return self._fit_on_pair(base, self.pair, pair, normalizer, taught, checkpoint)

    def profile_words(self, pair: str) -> Iterator[str]:
        """The text of the pair's language-ID profile: its posts, and some of the native ones romanised."""
        posts = self.data.posts_of(pair)
        return (word for example in posts + self._romanized(posts, Random(0)) for word in example.words)

    def _fit_on_pair(
        self,
        earlier: StoredNetwork,
        settings: Settings,
        pair: str,
        normalizer: Normalizer,
        taught: Sequence[Example],
        checkpoint: Checkpoint,
    ) -> Trained:
        data = self.data
        train, wiki, taught = (of_pair(part, pair) for part in (data.real + data.written, data.wiki, taught))
        start = grown_network(earlier, train, pair, normalizer, settings)

        def extras(random: Random) -> list[Example]:
            # Real posts count twice: the others are full of names, and teach that a rare word is one.
            drawn = random.sample(taught, min(len(taught), len(train) // 2))
            drawn += random.sample(wiki, round(self.formal_share * len(wiki)))
            return of_pair(data.real, pair) + drawn + self._changed(train, settings, random)

        # A pair with no real posts is judged on those of the others.
        held_back = of_pair(data.held_back, pair) or data.held_back
        return _fit(start, settings, train, held_back, extras, checkpoint)

    def _fit_on_all_pairs(
        self, start: StoredNetwork, settings: Settings, taught: Sequence[Example], checkpoint: Checkpoint
    ) -> Trained:
        data = self.data
        train, formal = data.real + data.written, data.wiki + data.corpora
        taught_by_pair = [of_pair(taught, pair) for pair in data.pairs]

        def extras(random: Random) -> list[Example]:
            drawn = random.sample(formal, round(self.formal_share * len(formal)))
            for examples in taught_by_pair:
                drawn += random.sample(examples, min(len(examples), self.taught_per_pair))
            return drawn + self._romanized(drawn, random) + self._changed(train, settings, random)

        return _fit(start, settings, train, data.held_back, extras, checkpoint)

    def _changed(self, examples: Sequence[Example], settings: Settings, random: Random) -> list[Example]:
        copies = self.data.augmenter.copies(examples, round(settings.augment * len(examples)), random)
        drawn = random.sample(examples, round(self.stripped_share * len(examples)))
        return copies + [stripped(item, random) for item in drawn] + self._romanized(examples, random)

    def _romanized(self, examples: Sequence[Example], random: Random) -> list[Example]:
        drawn = random.sample(examples, round(self.romanized_share * len(examples)))
        native = [
            item for item in drawn if any(not word.isascii() and word[0].isalpha() for word in item.words)
        ]
        return [self.data.augmenter.romanized(item, random) for item in native]


def _fit(
    start: StoredNetwork,
    settings: Settings,
    train: list[Example],
    held_back: list[Example],
    extras: Extras,
    checkpoint: Checkpoint,
) -> Trained:
    trainer = Trainer(start, settings, train, held_back)
    return trainer.fit(extras, checkpoint, progress=True), trainer.history
