"""The teachers' labels for sentences that have none."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from mlner.model.decoding import Decoder
from mlner.model.folder import ModelFolder, write_folder
from mlner.model.network.runtime import NetworkModel
from mlner.tags import Span
from mlner.training.examples import Example
from mlner.training.network.stored_network import StoredNetwork, transitions_of


def label_with(teachers: Sequence[StoredNetwork], examples: Sequence[Example]) -> list[Example]:
    """The examples, in order, with the best spans and each tag's probability from the mean of the scores."""
    decoder = Decoder(np.mean([transitions_of(teacher.weights) for teacher in teachers], axis=0))
    sentences = [example.words for example in examples]
    labelled = list(examples)
    for scored in zip(*(_model_of(teacher).scored_buckets(sentences) for teacher in teachers), strict=True):
        bucket, _, lengths = scored[0]
        emissions = np.mean([own for _, own, _ in scored], axis=0)
        found = decoder(emissions, lengths)
        spans: list[list[Span]] = [[] for _ in bucket]
        columns = (found.sentences, found.starts, found.ends, found.labels)
        for row, start, end, label in zip(*(column.tolist() for column in columns), strict=True):
            spans[row].append(Span(start, end, teachers[0].labels[label]))
        marginals = decoder.marginals(emissions, lengths).astype(np.float16)
        for row, index in enumerate(bucket):
            labelled[index] = replace(
                examples[index], spans=spans[row], marginals=marginals[row, : lengths[row]]
            )
    return labelled


def _model_of(network: StoredNetwork) -> NetworkModel:
    with TemporaryDirectory() as folder:
        write_folder(Path(folder), network.settings(), network.files())
        return NetworkModel(ModelFolder.open(Path(folder)))
