"""The network that a run starts from: new vocabularies, and whatever fits of an earlier model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from mlner.model.network.features import Featurizer
from mlner.model.network.tables import Pretrained, Table, Tables
from mlner.model.network.vocabulary import RESERVED, Vocabulary
from mlner.model.network.word_forms import WordForms
from mlner.pairs import BASE, pair_normalizer
from mlner.pipeline.loading import open_folder
from mlner.pipeline.tagger import Tagger
from mlner.training.examples import Example
from mlner.training.label_matching import nearest_labels
from mlner.training.network.stored_network import StoredNetwork
from mlner.training.presets import Settings
from mlner.training.privacy import is_personal_word
from mlner_preprocessing import SOUND_NORMALIZER, Normalizer

_WORDS, _CHARACTERS = "word_table.embeddings", "character_table.embeddings"


def fresh_network(
    train: Sequence[Example],
    labels: list[str],
    language: str,
    settings: Settings,
    pretrained: Pretrained | None = None,
) -> StoredNetwork:
    shape = settings.architecture
    hashed = Table(np.zeros((settings.table_rows, settings.table_width), np.int8), 1.0)
    sound = SOUND_NORMALIZER
    if shape.pretrained and not pretrained:
        base = StoredNetwork.read(open_folder(BASE)).featurizer
        pretrained, sound = base.tables.pretrained, base.sound
    tables = Tables(hashed if shape.hashed_features else None, pretrained if shape.pretrained else None)
    empty = Featurizer(shape, pair_normalizer(language), sound, Vocabulary(), Vocabulary(), tables)
    featurizer = _with_vocabularies(empty, train, settings)
    return StoredNetwork(
        language, labels, featurizer, _word2vec(featurizer, train, settings) if settings.word2vec else {}
    )


def inherited_network(
    tagger: Tagger,
    train: Sequence[Example],
    labels: list[str],
    language: str,
    normalizer: Normalizer,
    settings: Settings,
) -> StoredNetwork:
    """`tagger`'s network, with its vocabularies grown and its output layer made over for `labels`."""
    earlier = StoredNetwork.read(tagger.folders[0])
    grown = grown_network(earlier, train, language, normalizer, settings)
    if labels == earlier.labels:
        return grown
    output_layer = _output_layer(earlier, list(nearest_labels(tagger, train, labels).values()))
    return replace(grown, labels=labels, weights=grown.weights | output_layer)


def grown_network(
    earlier: StoredNetwork,
    train: Sequence[Example],
    language: str,
    normalizer: Normalizer,
    settings: Settings,
) -> StoredNetwork:
    """With the words and characters of `train` added to its vocabularies."""
    old = earlier.featurizer
    # The earlier words can be kept only with the rules that made them.
    same_words = language == earlier.language or old.normalizer == normalizer
    kept = old if same_words else replace(old, normalizer=normalizer, words=Vocabulary())
    featurizer = _with_vocabularies(kept, train, settings)

    weights = dict(earlier.weights)
    # A new entry starts as UNK, so that the network's first answers are the earlier model's.
    weights[_WORDS] = weights[_WORDS][np.append(range(RESERVED), kept.words.ids(featurizer.words.entries))]
    if _CHARACTERS in weights:
        rows = old.characters.ids(featurizer.characters.entries)
        weights[_CHARACTERS] = weights[_CHARACTERS][np.append(range(RESERVED), rows)]
    return StoredNetwork(language, earlier.labels, featurizer, weights)


def _with_vocabularies(featurizer: Featurizer, train: Sequence[Example], settings: Settings) -> Featurizer:
    spellings = Counter(chain.from_iterable(example.words for example in train))
    forms = WordForms.of(list(spellings), featurizer.sound)
    words: Counter[str] = Counter()
    characters: Counter[str] = Counter()
    for word, entry, count in zip(
        forms.words, featurizer.word_entries(forms), spellings.values(), strict=True
    ):
        if not is_personal_word(word):
            words[entry] += count
        for character in featurizer.character_entries(word):
            characters[character] += count

    def grown(known: Vocabulary, counts: Counter[str], limit: int | None) -> Vocabulary:
        if settings.vocabulary_share:
            found = Vocabulary.from_counts(counts, limit=round(len(counts) * settings.vocabulary_share))
        else:
            found = Vocabulary.from_counts(counts, min_count=2, limit=limit)
        return Vocabulary(known.entries + found.entries)

    return replace(
        featurizer,
        words=grown(featurizer.words, words, settings.vocabulary_limit),
        characters=grown(featurizer.characters, characters, None),
    )


def _word2vec(featurizer: Featurizer, train: Sequence[Example], settings: Settings) -> dict[str, np.ndarray]:
    from mlner.training.embeddings import word2vec_rows

    shape = featurizer.architecture
    sentences = [featurizer.word_entries(WordForms.of(example.words, featurizer.sound)) for example in train]
    spellings = [featurizer.character_entries(" ".join(example.words)) for example in train]
    return {
        _WORDS: word2vec_rows(sentences, featurizer.words, shape.word_width, settings.seed),
        _CHARACTERS: word2vec_rows(spellings, featurizer.characters, shape.character_width, settings.seed),
    }


def _output_layer(earlier: StoredNetwork, nearest: Sequence[str | None]) -> dict[str, np.ndarray]:
    # How much of each earlier tag goes into a new one. A label like no other starts as their mean.
    shares = np.zeros((2 * len(nearest) + 1, 2 * len(earlier.labels) + 1), dtype=np.float32)
    shares[0, 0] = 1
    for new, old in enumerate(nearest):
        for prefix in (1, 2):
            if old is None:
                shares[2 * new + prefix, prefix::2] = 1 / len(earlier.labels)
            else:
                shares[2 * new + prefix, 2 * earlier.labels.index(old) + prefix] = 1
    weights = earlier.weights
    return {
        "scorer.kernel": weights["scorer.kernel"] @ shares.T,
        "scorer.bias": weights["scorer.bias"] @ shares.T,
        "crf.transitions": shares @ weights["crf.transitions"] @ shares.T,
    }
