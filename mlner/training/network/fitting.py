"""One run of the network on a user's examples."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import fmean

from mlner.model.network.features import GRAPHEME
from mlner.pairs import pair_normalizer
from mlner.pipeline.loading import Model, load
from mlner.training.augmentation import Augmenter
from mlner.training.checkpoint import Checkpoint
from mlner.training.examples import Example
from mlner.training.history import History
from mlner.training.network.starting_point import fresh_network, inherited_network
from mlner.training.network.stored_network import StoredNetwork
from mlner.training.network.trainer import Trainer
from mlner.training.presets import Settings


def fit_network(
    train: Sequence[Example],
    dev: Sequence[Example],
    labels: list[str],
    settings: Settings,
    start: Model | None,
    output: Path,
    *,
    progress: bool,
) -> tuple[StoredNetwork, History, Checkpoint]:
    """The best model, how it got there, and the checkpoint to remove once the model is saved."""
    language = train[0].language
    if start is not None:
        network = inherited_network(load(start), train, labels, language, pair_normalizer(language), settings)
    else:
        if settings.architecture.graphemes:
            mean_length = fmean(len(GRAPHEME.findall(word)) for example in train for word in example.words)
            settings = settings.changed(max_characters=round(2 * mean_length))
        network = fresh_network(train, labels, language, settings)
    first_weights = [float(values.sum()) for values in network.weights.values()]
    checkpoint = Checkpoint(output, [settings, first_weights, len(train), *train, *dev])
    augmenter = Augmenter(train)

    def copies(random: Random) -> list[Example]:
        return augmenter.copies(train, round(settings.augment * len(train)), random)

    trainer = Trainer(network, settings, train, dev)
    return trainer.fit(copies, checkpoint, progress=progress), trainer.history, checkpoint
