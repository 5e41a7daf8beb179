"""The `crf` preset: FIRE 2016's CRF with a random-forest feature, and clusters for parts of speech."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pycrfsuite
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from mlner.errors import writing_to
from mlner.model.crf.features import (
    BIAS,
    EDGE,
    FEATURES_VERSION,
    VERDICTS,
    WINDOW,
    plain_form,
    word_attributes,
)
from mlner.model.crf.runtime import CrfWeights
from mlner.model.decoding import Decoder, Floats, length_buckets
from mlner.tags import bio_tags, to_bio
from mlner.training.calibration import Outcomes
from mlner.training.crf.forest import export_forest, fit_forest, out_of_fold_verdicts
from mlner.training.embeddings import word2vec
from mlner.training.examples import Example
from mlner.training.history import History

_CRFSUITE = {"c1": 0.1, "c2": 0.1, "max_iterations": 60, "feature.possible_transitions": True}
_CLUSTERS = 500
_VECTOR_WIDTH = 64
# gensim ignores what a sentence has beyond this many words.
_MAX_SENTENCE_LENGTH = 10_000
# The score of a tag that the training data lacks.
_NEVER = -1e4
_DISK_BLOCK = 2**16


class Attributes:
    """Numbers the attributes. CRFsuite sees only the numbers: its text dump cannot hold every character."""

    def __init__(self, clusters: Mapping[str, int]) -> None:
        self.rows = {BIAS: 0}
        self._clusters = clusters
        self._of_word: dict[str, list[list[str]]] = {}

    def items(self, words: Sequence[str], verdicts: Sequence[int]) -> list[list[str]]:
        """For each word, the attributes of its window, as indices in the flattened [attributes, window]."""
        for word in words:
            if word not in self._of_word:
                self._of_word[word] = self._in_window(word_attributes(word, self._clusters))
        edge, of_verdict = self._in_window([EDGE]), [self._in_window([name]) for name in VERDICTS]
        items = [self._in_window([BIAS])[WINDOW.index(0)] for _ in words]
        for index, item in enumerate(items):
            for slot, offset in enumerate(WINDOW):
                if 0 <= (other := index + offset) < len(words):
                    item += self._of_word[words[other]][slot] + of_verdict[verdicts[other]][slot]
                else:
                    item += edge[slot]
        return items

    def _in_window(self, names: list[str]) -> list[list[str]]:
        rows = [self.rows.setdefault(name, len(self.rows)) for name in names]
        return [[str(row * len(WINDOW) + index) for row in rows] for index in range(len(WINDOW))]


def fit_crf(
    train: Sequence[Example], dev: Sequence[Example], labels: Sequence[str], language: str, *, seed: int
) -> tuple[dict[str, Any], dict[str, bytes], History]:
    """The model's settings and files, and a history of one step. `dev` only scores and calibrates."""
    with threadpool_limits(1):
        clusters = word_clusters([example.words for example in train], seed)
        attributes = Attributes(clusters)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "model.crfsuite"
            loss = train_crfsuite(train, out_of_fold_verdicts(train, seed), attributes, labels, path)
            names, states, transitions = _export(path, attributes, len(bio_tags(labels)))
        affixes, classifier = fit_forest(train, seed)
        weights = CrfWeights(
            names, states, transitions, clusters, affixes, export_forest(affixes, classifier)
        )
        outcomes = _outcomes(weights, dev, labels)
    settings = {
        "kind": "crf",
        "crf_features": FEATURES_VERSION,
        "language": language,
        "labels": list(labels),
        "calibration": list(outcomes.calibration()),
    }
    return settings, weights.files(), History(loss=[loss], dev_f1=[outcomes.f1], best_epoch=1)


def word_clusters(sentences: Sequence[Sequence[str]], seed: int) -> dict[str, int]:
    """k-means over word2vec. A word seen once has no cluster, like a word that is new at predict time."""
    lowered = [[form.lower() for form in map(plain_form, words) if form] for words in sentences]
    counts = Counter(word for words in lowered for word in words)
    repeated = [word for word, count in counts.items() if count > 1]
    if not repeated:
        return {}
    vectors = word2vec(list(_in_pieces(lowered)), _VECTOR_WIDTH, seed, sg=1).wv[repeated]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    k_means = KMeans(min(_CLUSTERS, max(len(repeated) // 4, 1)), n_init=1, random_state=seed)
    return dict(zip(repeated, k_means.fit_predict(vectors).tolist(), strict=True))


def train_crfsuite(
    examples: Sequence[Example],
    verdicts: Sequence[Sequence[int]],
    attributes: Attributes,
    labels: Sequence[str],
    path: Path,
) -> float:
    """Write CRFsuite's model, whose tags are indices in `bio_tags`, and give its loss for each word."""
    numbers = {tag: str(number) for number, tag in enumerate(bio_tags(labels))}
    trainer = pycrfsuite.Trainer(params=_CRFSUITE, verbose=False)
    for example, of_words in zip(examples, verdicts, strict=True):
        tags = to_bio(example.spans, len(example.words))
        trainer.append(attributes.items(example.words, of_words), [numbers[tag] for tag in tags])
    trainer.train(str(path))
    _check_written(path)
    # With a single tag there is nothing to learn, and no iteration.
    last = trainer.logparser.last_iteration or {"loss": 0.0}
    return last["loss"] / sum(len(example.words) for example in examples)


def _check_written(path: Path) -> None:
    """CRFsuite ignores a failed write, and crashes on reading the result. One more write fails as it did."""
    with writing_to(path.parent), path.open("ab") as file:
        size = file.tell()
        file.write(bytes(_DISK_BLOCK))
        file.truncate(size)


def _export(path: Path, attributes: Attributes, tag_count: int) -> tuple[list[str], Floats, Floats]:
    """The attributes that have a weight, their weights, and the transitions."""
    tagger = pycrfsuite.Tagger()
    with tagger.open(str(path)):
        model = tagger.info()
    states = np.zeros((len(attributes.rows), len(WINDOW), tag_count), dtype=np.float32)
    for (attribute, tag), weight in model.state_features.items():
        row, index = divmod(int(attribute), len(WINDOW))
        states[row, index, int(tag)] = weight
    unseen = [tag for tag in range(tag_count) if str(tag) not in model.labels]
    states[attributes.rows[BIAS], WINDOW.index(0), unseen] = _NEVER
    transitions = np.zeros((tag_count, tag_count), dtype=np.float32)
    for (before, after), weight in model.transitions.items():
        transitions[int(before), int(after)] = weight
    names, used = list(attributes.rows), np.flatnonzero(states.any(axis=(1, 2)))
    return [names[row] for row in used], states[used], transitions


def _outcomes(weights: CrfWeights, dev: Sequence[Example], labels: Sequence[str]) -> Outcomes:
    outcomes, decoder = Outcomes(labels), Decoder(weights.transitions)
    for bucket in length_buckets([len(example.words) for example in dev]):
        examples = [dev[index] for index in bucket]
        sentences = [example.words for example in examples]
        outcomes.add(examples, decoder(weights.emissions(sentences), np.array(list(map(len, sentences)))))
    return outcomes


def _in_pieces(sentences: Sequence[list[str]]) -> Iterator[list[str]]:
    for words in sentences:
        for start in range(0, len(words), _MAX_SENTENCE_LENGTH):
            yield words[start : start + _MAX_SENTENCE_LENGTH]
