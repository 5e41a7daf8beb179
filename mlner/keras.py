"""A model as a `keras.Model`, and its inputs. Importing this module lets Keras load a saved one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlner.errors import InputError, ModelError, needs_extra
from mlner.model.folder import ModelFolder
from mlner.model.network.runtime import read_featurizer
from mlner.pipeline.loading import Model, load
from mlner.pipeline.tagger import AUTO
from mlner.tags import bio_tags

with needs_extra("train", "A Keras model"):
    from mlner.training.network.ensemble import read_members
    from mlner.training.network.portable import portable_model


def to_keras(model: Model) -> Any:
    """What `Tagger.to_keras` gives, for anything that `mlner.load` takes."""
    return portable_model(read_members(_network_folder(model)))


def inputs(model: Model, sentences: Sequence[Sequence[str]]) -> dict[str, np.ndarray]:
    """The Keras model's inputs for lists of tokens: `keras_model(inputs(tagger, [["Modi", "ji"]]))`.

    Each array is [sentences, longest sentence, ...], padded with zeros. Raises InputError for texts or no
    tokens, and ModelError as `Tagger.to_keras` does.
    """
    if not any(sentences) or any(isinstance(sentence, str) for sentence in sentences):
        raise InputError('inputs takes a list of token lists, such as [["Modi", "ji"]].')
    lengths = np.array([len(words) for words in sentences])
    real = np.arange(lengths.max()) < lengths[:, None]
    lookups = read_featurizer(_network_folder(model)).lookups([word for words in sentences for word in words])
    padded = {}
    for name, values in lookups.items():
        padded[name] = np.zeros(
            real.shape + values.shape[1:], np.float32 if values.dtype.kind == "f" else np.int32
        )
        padded[name][real] = values
    return padded


def tags(model: Model) -> list[str]:
    """The BIO tag of each of the Keras model's outputs: `tags("hi-en")[:2] == ["O", "B-PER"]`."""
    return bio_tags(load(model).labels)


def _network_folder(model: Model) -> ModelFolder:
    tagger = load(model)
    if tagger.source == AUTO:
        raise ModelError('auto is one network for each pair. Load one, as in mlner.load("hi-en").')
    if not tagger.folders or tagger.folders[0].settings["kind"] == "crf":
        raise ModelError(
            f"{tagger.source} is no neural network, so it has no Keras model. Use another preset."
        )
    return tagger.folders[0]
