"""What the network and the CRF share: tag scores in, scored spans out."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np

from mlner.model.decoding import Decoder, Floats, calibrate, length_buckets
from mlner.model.folder import ModelFolder
from mlner.tags import ScoredSpan

Sentences = Sequence[Sequence[str]]


class SequenceModel(ABC):
    """One stored model, which scores every tag for every word and has a table of transitions."""

    def __init__(self, folder: ModelFolder, transitions: Floats) -> None:
        self.labels: list[str] = folder.settings["labels"]
        self._calibration = folder.settings["calibration"]
        self._decoder = Decoder(transitions)

    @abstractmethod
    def emissions(self, buckets: Sequence[Sentences]) -> Iterator[Floats]:
        """For each bucket of sentences that all have words: [longest sentence, sentences, tags]."""

    def find_spans(self, sentences: Sentences) -> list[list[ScoredSpan]]:
        spans: list[list[ScoredSpan]] = [[] for _ in sentences]
        lengths = list(map(len, sentences))
        buckets = list(length_buckets(lengths))
        scored = self.emissions([[sentences[index] for index in bucket] for bucket in buckets])
        for bucket, emissions in zip(buckets, scored, strict=True):
            found = self._decoder(emissions, np.array([lengths[index] for index in bucket]))
            scores = calibrate(found.probabilities, *self._calibration).round(3)
            columns = (found.sentences, found.starts, found.ends, found.labels, scores)
            for index, start, end, label, score in zip(*(column.tolist() for column in columns), strict=True):
                spans[bucket[index]].append(ScoredSpan(start, end, self.labels[label], score))
        return spans
