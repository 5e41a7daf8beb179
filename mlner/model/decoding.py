"""Tag scores to spans: batched Viterbi, and each span's probability by forward-backward.

Tags are ordered as `tags.bio_tags` gives them. Every sentence has an unseen O before and after it,
and padding can only be O, so no step needs a mask and padding cannot change a result.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

IMPOSSIBLE = -1e9
Floats = NDArray[np.float32]
Ints = NDArray[np.intp]


@dataclass
class FoundSpans:
    """Parallel arrays, ordered by sentence and then by start."""

    sentences: Ints
    starts: Ints
    ends: Ints
    labels: Ints
    probabilities: NDArray[np.float64]


def allowed_transitions(tag_count: int) -> NDArray[np.bool_]:
    """[from, to]: an I- tag follows only the B- or I- of its own label."""
    allowed = np.ones((tag_count, tag_count), dtype=bool)
    for inside in range(2, tag_count, 2):
        allowed[:, inside] = False
        allowed[inside - 1 : inside + 1, inside] = True
    return allowed


def length_buckets(
    lengths: Sequence[int], max_tokens: int = 2048, max_padding: int = 256
) -> Iterator[list[int]]:
    """The indexes of the sentences that have words, in groups of about one length."""
    bucket: list[int] = []
    padding = longest = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        length = lengths[index]
        if not length:
            continue
        padding += (length - longest) * len(bucket)
        if bucket and (length * (len(bucket) + 1) > max_tokens or padding > max_padding):
            yield bucket
            bucket, padding = [], 0
        bucket.append(index)
        longest = length
    if bucket:
        yield bucket


def uncertain_runs(
    emissions: Floats, lengths: NDArray[np.integer], lead: float
) -> tuple[Ints, Ints, Ints, Floats]:
    """The runs of words that lie in some span whose emissions come within `lead` of tagging it O.

    Each run's sentence, start and length, and all their words' emissions as [words, tags]. A word that is
    surely O cuts the chain, so a run can be decoded as a sentence of its own.
    """
    steps, count, _ = emissions.shape
    real = np.arange(steps) < lengths[:, None]
    by_tag = np.ascontiguousarray(emissions.transpose(2, 1, 0))
    begin = np.maximum.reduce(by_tag[1::2]) - by_tag[0]
    # A span gains `begin` at its first word, and then the rise in this sum up to its last.
    continued = ((np.maximum.reduce(by_tag[2::2]) - by_tag[0]) * real).cumsum(axis=1)
    gain = np.maximum.accumulate(begin - continued, axis=1)
    gain += np.maximum.accumulate(continued[:, ::-1], axis=1)[:, ::-1]
    uncertain = np.zeros((count, steps + 2), dtype=bool)
    inside = np.logical_and(gain > -lead, real, out=uncertain[:, 1:-1])
    sentences, edges = (uncertain[:, 1:] != uncertain[:, :-1]).nonzero()
    return sentences[::2], edges[::2], edges[1::2] - edges[::2], emissions.transpose(1, 0, 2)[inside]


class Decoder:
    def __init__(self, transitions: Floats) -> None:
        allowed = allowed_transitions(len(transitions))
        self._transitions = np.where(allowed, transitions, IMPOSSIBLE).astype(np.float32)
        self._odds = np.exp(self._transitions.astype(np.float64) - self._transitions.max())

    def __call__(self, emissions: Floats, lengths: NDArray[np.integer]) -> FoundSpans:
        """`emissions` is [time, sentences, tags]; what lies past a sentence's length is ignored."""
        padded = _padded(emissions, lengths)
        paths = self._viterbi(padded)

        sentences, times = paths.T.nonzero()
        if not len(times):
            return FoundSpans(times, times, times, times, np.zeros(0))
        path = paths[times, sentences]
        firsts = (path & 1).nonzero()[0]
        lasts = np.concatenate([firsts[1:], [len(path)]]) - 1
        has_entities = paths.any(axis=0)
        columns = has_entities.cumsum()[sentences] - 1
        alpha, beta = self._forward_backward(
            padded.compress(has_entities, axis=2), times[firsts].max(), times.min()
        )

        # P(span) = P(first tag) * P(each later tag | the one before) * P(not continued | the last).
        given = self._odds[paths[times - 1, sentences]]
        given[firsts] = alpha[times[firsts], :, columns[firsts]]
        factors = _probability_of(path, given * beta[times, :, columns])
        inside = path[firsts] + 1
        continued = _probability_of(
            inside, self._odds[path[lasts]] * beta[times[lasts] + 1, :, columns[lasts]]
        )
        probabilities = np.multiply.reduceat(factors, firsts) * (1 - continued)
        return FoundSpans(
            sentences[firsts], times[firsts], times[lasts] + 1, path[firsts] // 2, probabilities
        )

    def marginals(self, emissions: Floats, lengths: NDArray[np.integer]) -> np.ndarray:
        """[sentences, time, tags]: the probability of each tag at each word."""
        alpha, beta = self._forward_backward(_padded(emissions, lengths), len(emissions), 0)
        odds = (alpha * beta)[:-1].transpose(2, 0, 1)
        return odds / odds.sum(axis=2, keepdims=True)

    def _viterbi(self, emissions: Floats) -> Ints:
        best = emissions.copy()
        steps = self._transitions[:, :, None]
        best[0] += steps[0]
        for before, here in pairwise(best):
            here += np.maximum.reduce(before[:, None] + steps, axis=0)
        paths = np.zeros((len(best), best.shape[2]), dtype=np.intp)
        for time in range(len(best) - 2, -1, -1):
            (best[time] + self._transitions.take(paths[time + 1], axis=1)).argmax(axis=0, out=paths[time])
        return paths

    def _forward_backward(self, emissions: Floats, up_to: int, back_to: int) -> tuple[np.ndarray, np.ndarray]:
        """Alpha without a word's own emission, and beta with it."""
        odds = np.exp(np.maximum(emissions - emissions.max(axis=1, keepdims=True), -80)).astype(np.float64)
        alpha = np.empty_like(odds)
        alpha[0] = self._odds[0][:, None]
        # Any scale will do at each step. O can follow every tag, so its odds are never 0.
        for time in range(up_to):
            before = self._odds.T @ (alpha[time] * odds[time])
            np.divide(before, before[0], out=alpha[time + 1])
        for time in range(len(odds) - 2, back_to - 1, -1):
            after = self._odds @ odds[time + 1]
            odds[time] *= after / np.maximum.reduce(after)
        return alpha, odds


def _padded(emissions: Floats, lengths: NDArray[np.integer]) -> Floats:
    """[time + 1, tags, sentences], so that each sum and maximum over tags runs over contiguous memory."""
    steps, count, tags = emissions.shape
    padded = np.full((steps + 1, tags, count), IMPOSSIBLE, dtype=np.float32)
    padded[:, 0] = 0
    np.copyto(padded[:-1], emissions.transpose(0, 2, 1), where=np.arange(steps)[:, None, None] < lengths)
    return padded


def _probability_of(tags: Ints, odds: np.ndarray) -> np.ndarray:
    return odds[np.arange(len(tags)), tags] / odds.sum(axis=1)


def calibrate(probabilities: np.ndarray, slope: float, intercept: float) -> np.ndarray:
    """Platt scaling: a margin in training makes the raw probabilities too sure."""
    return 1 / (1 + np.exp(-(slope * log_odds(probabilities) + intercept)))


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    clipped = np.minimum(np.maximum(probabilities, 1e-9), 1 - 1e-9)
    return np.log(clipped / (1 - clipped))
