"""One run of the network, or of an ensemble's networks, on a user's examples."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

from mlner.errors import InputError, option
from mlner.model.network.features import GRAPHEME
from mlner.pairs import pair_normalizer
from mlner.tags import bio_tags
from mlner.training.augmentation import Augmenter, NewTypeAugmenter
from mlner.training.checkpoint import Checkpoint
from mlner.training.examples import Example
from mlner.training.history import Fitted
from mlner.training.job import Job
from mlner.training.network.backend import keras
from mlner.training.network.ensemble import join_members
from mlner.training.network.side_network import with_side_network
from mlner.training.network.starting_point import fresh_network, inherited_network
from mlner.training.network.stored_network import StoredNetwork
from mlner.training.network.trainer import Adjustments, Trainer

# Rehearsal makes a new type rarer than it is in the user's posts. This, in log odds, partly makes up for it.
_FEW_SHOT_HANDICAP = 0.75


def fit_networks(job: Job, count: int, output: Path, *, callbacks: Sequence[Any], progress: bool) -> Fitted:
    """`count` networks, with the seeds from `job.settings.seed` on, as one model."""
    if not all(isinstance(callback, keras.callbacks.Callback) for callback in callbacks):
        raise InputError(f"{option('callbacks')} takes a list of keras.callbacks.Callback objects.")
    first, adjustments = _adjusted(_first_network(job), job)
    first_weights = [float(values.sum()) for values in first.weights.values()]
    rehearsed = job.rehearsal.examples if job.rehearsal else []
    augmenter = NewTypeAugmenter(job.train, job.few_shot, rehearsed) if job.few_shot else Augmenter(job.train)

    def extras(random: Random) -> list[Example]:
        copies = augmenter.copies(job.train, round(job.settings.augment * len(job.train)), random)
        return copies + (job.rehearsal.draw(random) if job.rehearsal else [])

    members, histories = [], []
    for member in range(count):
        settings = replace(job.settings, seed=job.settings.seed + member)
        identity = [settings, job.labels, first_weights, len(job.train), *job.train, *job.dev, *rehearsed]
        trainer = Trainer(first, settings, job.train, job.dev, callbacks, adjustments)
        members.append(trainer.fit(extras, Checkpoint(output, identity), progress=progress))
        histories.append(trainer.history)
    if job.side_network and job.start:
        # Most scores are still the starting model's, and its scaling rests on far more posts than these.
        members[0] = replace(members[0], calibration=job.start.folders[0].settings["calibration"])
    if count == 1:
        return Fitted(members[0].settings(), members[0].files(), histories[0].best_f1, histories)
    return Fitted(*join_members(members, job.dev), histories)


def _adjusted(network: StoredNetwork, job: Job) -> tuple[StoredNetwork, Adjustments]:
    is_new = np.array([tag[2:] in job.few_shot for tag in bio_tags(job.labels)], np.float32)
    paces: dict[str, np.ndarray] = {}
    if job.side_network and job.rehearsal:
        network, paces = with_side_network(network, job.few_shot, job.rehearsal.match.shared.values())
    return network, Adjustments(paces, is_new * _FEW_SHOT_HANDICAP)


def _first_network(job: Job) -> StoredNetwork:
    train, settings, language = job.train, job.settings, job.train[0].language
    if job.start is not None:
        return inherited_network(job.start, train, job.labels, language, pair_normalizer(language), settings)
    if settings.architecture.graphemes:
        mean_length = fmean(len(GRAPHEME.findall(word)) for example in train for word in example.words)
        settings = settings.changed(max_characters=round(2 * mean_length))
    return fresh_network(train, job.labels, language, settings)
