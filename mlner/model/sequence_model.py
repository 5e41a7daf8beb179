"""What the network and the CRF share: tag scores in, scored spans out."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np

from mlner.model.decoding import Decoder, Floats, calibrate, length_buckets, uncertain_runs
from mlner.model.folder import ModelFolder
from mlner.tags import SHIPPED_LABELS, ScoredSpan
from mlner_preprocessing import LINE_BREAK, Kind, kind_of

Sentences = Sequence[Sequence[str]]

_MAX_DECODED_TOKENS = 4096
# One more run of the network costs about as much as this many padded words.
_MAX_PADDING = 64
# A longer line is scored in windows, each with some context on both sides, to bound the memory that it takes.
_WINDOW, _CONTEXT = 4096, 128


class SequenceModel(ABC):
    """One stored model, which scores every tag for every word and has a table of transitions."""

    # A word is not decoded if O outscores every span around it by this much, in calibrated log odds.
    certain_lead = math.inf

    def __init__(self, folder: ModelFolder, transitions: Floats) -> None:
        self.labels: list[str] = folder.settings["labels"]
        self._calibration = folder.settings["calibration"]
        self._transitions = transitions
        self._decoder = Decoder(transitions)

    @abstractmethod
    def emissions(self, buckets: Sequence[Sentences]) -> Iterator[Floats]:
        """For each bucket of sentences that all have words: [longest sentence, sentences, tags]."""

    def find_spans(self, sentences: Sentences) -> list[list[ScoredSpan]]:
        """Each sentence's spans. Its lines are read one by one, so no span crosses a `LINE_BREAK`."""
        lines, owners = _lines(sentences)
        spans: list[list[ScoredSpan]] = [[] for _ in sentences]
        for line, start, end, label, score in sorted(self._decode(lines)):
            if label in SHIPPED_LABELS and _has_address(lines[line][start:end]):
                continue
            sentence, offset = owners[line]
            spans[sentence].append(ScoredSpan(offset + start, offset + end, label, score))
        return spans

    def uncertainty(self, sentences: Sentences) -> list[list[float]]:
        """For each word, the probability that its likeliest tag is wrong. A missed name counts too."""
        lines, owners = _lines(sentences)
        found = [[0.0] * len(words) for words in sentences]
        slope = self._calibration[0]
        decoder = Decoder(self._transitions * slope)
        for bucket, emissions, lengths in self.scored_buckets(lines):
            wrong = 1 - decoder.marginals(emissions * slope, lengths).max(axis=2)
            for line, values, length in zip(bucket, wrong.tolist(), lengths.tolist(), strict=True):
                sentence, offset = owners[line]
                found[sentence][offset : offset + length] = values[:length]
        return found

    def scored_buckets(self, lines: Sentences) -> Iterator[tuple[list[int], Floats, np.ndarray]]:
        """The lines that have words, in groups of about one length: their indexes, emissions and lengths."""
        lengths = list(map(len, lines))
        if max(lengths, default=0) > _WINDOW:
            for index, length in enumerate(lengths):
                if length > _WINDOW:
                    yield [index], self._windowed_emissions(lines[index]), np.array([length])
                    lengths[index] = 0
        buckets = list(length_buckets(lengths, max_padding=_MAX_PADDING))
        scored = self.emissions([[lines[index] for index in bucket] for bucket in buckets])
        for bucket, emissions in zip(buckets, scored, strict=True):
            yield bucket, emissions, np.array([lengths[index] for index in bucket])

    def _windowed_emissions(self, words: Sequence[str]) -> Floats:
        # A list of the windows' results would keep the memory between them from being used again.
        scores = np.empty((len(words), 1, len(self._transitions)), dtype=np.float32)
        for start in range(0, len(words), _WINDOW):
            before = min(start, _CONTEXT)
            (emissions,) = self.emissions([[words[start - before : start + _WINDOW + _CONTEXT]]])
            scores[start : start + _WINDOW] = emissions[before : before + _WINDOW]
        return scores

    def _decode(self, lines: Sentences) -> Iterator[tuple[int, int, int, str, float]]:
        """(line, start, end, label, score). Only the few words that may be names are decoded."""
        runs: list[tuple[int, int]] = []
        run_lengths: list[int] = []
        parts = []
        slope, intercept = self._calibration
        lead = self.certain_lead / slope
        for bucket, emissions, lengths in self.scored_buckets(lines):
            rows, starts, sizes, scores = uncertain_runs(emissions, lengths, lead)
            runs += zip(map(bucket.__getitem__, rows.tolist()), starts.tolist(), strict=True)
            run_lengths += sizes.tolist()
            parts.append(scores)
        if not runs:
            return
        scores, sizes = np.concatenate(parts), np.array(run_lengths)
        firsts = sizes.cumsum() - sizes
        for bucket in length_buckets(run_lengths, _MAX_DECODED_TOKENS):
            words = firsts.take(bucket) + np.arange(run_lengths[bucket[-1]])[:, None]
            found = self._decoder(scores.take(words, axis=0, mode="clip"), sizes.take(bucket))
            if len(found.starts):
                calibrated = calibrate(found.probabilities, slope, intercept).round(3)
                columns = (found.sentences, found.starts, found.ends, found.labels, calibrated)
                for row, start, end, label, score in zip(*[item.tolist() for item in columns], strict=True):
                    line, offset = runs[bucket[row]]
                    yield line, offset + start, offset + end, self.labels[label], score


def _lines(sentences: Sentences) -> tuple[list[Sequence[str]], list[tuple[int, int]]]:
    """Every line, and for each the index of its sentence and of its first word there."""
    lines, owners = [], []
    for index, words in enumerate(sentences):
        start = 0
        for _ in range(words.count(LINE_BREAK)):
            end = words.index(LINE_BREAK, start)
            lines.append(words[start:end])
            owners.append((index, start))
            start = end + 1
        lines.append(words[start:] if start else words)
        owners.append((index, start))
    return lines, owners


def _has_address(words: Sequence[str]) -> bool:
    """An e-mail address or UPI id is no name, though a user's own type may be for them."""
    return any("@" in word and kind_of(word) is Kind.ADDRESS for word in words)
