"""Trained networks as one ensemble's settings and files, and back."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import safetensors.numpy

from mlner.model.decoding import Decoder
from mlner.model.folder import ModelFolder, write_folder
from mlner.model.network.ensemble import ENSEMBLE, EnsembleModel, read_featurizers
from mlner.model.network.runtime import DECODER, ENCODER, TABLES, member_file
from mlner.model.network.tables import Tables
from mlner.training.calibration import Outcomes
from mlner.training.examples import Example
from mlner.training.network.export import export_graphs
from mlner.training.network.stored_network import TRANSITIONS, StoredNetwork, transitions_of


def join_members(
    members: Sequence[StoredNetwork], dev: Sequence[Example]
) -> tuple[dict[str, Any], dict[str, bytes], float]:
    """The settings and files of the folder, and the ensemble's own F1 on `dev`, which scales its scores."""
    first = members[0]
    transitions = np.mean([transitions_of(member.weights) for member in members], axis=0)
    settings = replace(first, weights=first.weights | {TRANSITIONS: transitions}).settings()
    settings |= {"kind": ENSEMBLE, "members": len(members)}
    files = first.files()
    for index, member in enumerate(members[1:], 1):
        featurizer = member.featurizer
        graphs = export_graphs(featurizer.architecture, member.weights, featurizer(["a"]))
        files[member_file(ENCODER, index)], files[member_file(DECODER, index)] = graphs
        # A frozen table is the same object in every member.
        if featurizer.tables.hashed is not first.featurizer.tables.hashed:
            files[member_file(TABLES, index)] = safetensors.numpy.save(
                Tables(featurizer.tables.hashed).to_arrays()
            )

    with TemporaryDirectory() as scratch:
        write_folder(Path(scratch), settings, files)
        model = EnsembleModel(ModelFolder.open(Path(scratch)))
    outcomes, decoder = Outcomes(first.labels), Decoder(transitions)
    for bucket, emissions, lengths in model.scored_buckets([example.words for example in dev]):
        outcomes.add([dev[index] for index in bucket], decoder(emissions, lengths))
    return settings | {"calibration": outcomes.calibration()}, files, outcomes.f1


def read_members(folder: ModelFolder) -> list[StoredNetwork]:
    """The networks of an ensemble, or the one network of any other folder."""
    return [
        StoredNetwork.read(folder, member, featurizer)
        for member, featurizer in enumerate(read_featurizers(folder))
    ]
