"""The training loop: early stopping, weight averaging and checkpoints."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

import numpy as np
from tqdm import tqdm

from mlner.errors import InputError, option
from mlner.model.decoding import Decoder
from mlner.model.network.tables import Table
from mlner.training.calibration import Outcomes
from mlner.training.checkpoint import Checkpoint
from mlner.training.examples import Example
from mlner.training.history import History
from mlner.training.network.backend import keras, tf
from mlner.training.network.batches import Arrays, Batcher
from mlner.training.network.hashed_table import TrainableTable
from mlner.training.network.keras_model import Batch, Network, Weights
from mlner.training.network.portable import portable_model
from mlner.training.network.stored_network import StoredNetwork, transitions_of
from mlner.training.presets import Settings

# Gives an epoch's examples beyond the training set itself.
Extras = Callable[[Random], list[Example]]

_WARM_UP_STEPS = 50
_AVERAGE_EVERY = 5
# The average reaches back about this share of the steps so far.
_AVERAGE_SPAN = 0.15
_TABLE = "hashed_table"


@dataclass(frozen=True)
class Adjustments:
    # By name, each weight's share of the learning rate. A name that is missing has the whole.
    paces: Weights = field(default_factory=dict)
    # Taken from each tag's score in training only, so that the tag is that much readier afterwards.
    handicaps: np.ndarray | float = 0.0


class Trainer:
    def __init__(
        self,
        start: StoredNetwork,
        settings: Settings,
        train: Sequence[Example],
        dev: Sequence[Example],
        callbacks: Sequence[keras.callbacks.Callback] = (),
        adjustments: Adjustments | None = None,
    ) -> None:
        self.adjustments = adjustments or Adjustments()
        self.start, self.settings, self.train, self.dev = start, settings, train, dev
        self.network = Network(
            start.featurizer,
            2 * len(start.labels) + 1,
            dropout=settings.dropout,
            margin=settings.margin,
            seed=settings.seed,
        )
        self.network.write_weights(start.weights)
        hashed = start.featurizer.tables.hashed
        self.table = TrainableTable(hashed.rows()) if hashed else None
        self.batcher = Batcher(start.featurizer, start.labels, [*train, *dev])
        self.optimizer = keras.optimizers.Adam(settings.learning_rate, global_clipnorm=5.0)
        self.optimizer.build(self.network.trainable_variables)
        self.average = self.network.read_weights()
        self.best: Weights = {}
        self.history = History()
        # What callbacks expect of the model that `fit` trains.
        self.network.optimizer, self.network.stop_training = self.optimizer, False
        self.network.save = self._save_keras_file
        self.callbacks = keras.callbacks.CallbackList(
            list(callbacks), model=self.network, epochs=settings.epochs, steps=None, verbose=0
        )

        sample = self._with_hashed(self.batcher.batch(train[:1]))
        signature = {
            name: tf.TensorSpec(_open_shape(name, values), values.dtype) for name, values in sample.items()
        }
        self._step = tf.function(self._learn, input_signature=[signature, tf.TensorSpec([])], autograph=False)
        self._scores = tf.function(self._score, input_signature=[signature], autograph=False)

    def fit(self, extras: Extras, checkpoint: Checkpoint, *, progress: bool) -> StoredNetwork:
        """Train until the dev figure stops improving, and give the best epoch's model."""
        if saved := checkpoint.load():
            self._restore(*saved)
        history, settings = self.history, self.settings
        self.callbacks.on_train_begin()
        while (
            len(history.loss) < settings.epochs
            and len(history.loss) - history.best_epoch < settings.patience
            and not self.network.stop_training
        ):
            epoch = len(history.loss)
            self.callbacks.on_epoch_begin(epoch)
            examples = [*self.train, *extras(Random(f"{settings.seed} {epoch}"))]
            with tqdm(
                total=len(examples), desc=f"epoch {epoch + 1}", unit=" posts", disable=not progress
            ) as bar:
                history.loss.append(self._run_epoch(epoch, examples, bar))
                self._judge_epoch()
                bar.set_postfix_str(f"loss {history.loss[-1]:.4f}, dev F1 {history.dev_f1[-1]:.1f}")
            self.callbacks.on_epoch_end(epoch, self._logs())
            checkpoint.save(self._state(), history)
        self.callbacks.on_train_end(self._logs())
        return self._best_model()

    def _run_epoch(self, epoch: int, examples: Sequence[Example], bar: tqdm) -> float:
        settings = self.settings
        total = 0.0
        seen = 0
        steps = int(self.optimizer.iterations)
        batches = self.batcher.shuffled(examples, settings, np.random.default_rng([settings.seed, epoch]))
        for number, batch in enumerate(batches):
            self.callbacks.on_train_batch_begin(number)
            steps += 1
            done = (epoch + seen / len(examples)) / settings.epochs
            pace = min(1, steps / _WARM_UP_STEPS) * (1 - done * (1 - settings.final_rate))
            inputs = self._with_hashed(batch, settings.feature_dropout if settings.word_dropout else 0)
            loss, table_gradient = self._step(inputs, np.float32(self._peak_rate() * pace))
            if self.table and settings.table_rate:
                self.table.update(table_gradient.numpy(), settings.table_rate * pace)
            if settings.average_weights and steps % _AVERAGE_EVERY == 0:
                self._update_average(min(1, _AVERAGE_EVERY / (steps * _AVERAGE_SPAN)))
            total += float(loss)
            seen += len(batch["tokens"])
            bar.update(len(batch["tokens"]))
            self.callbacks.on_train_batch_end(
                number, {"loss": float(loss) / np.count_nonzero(batch["tokens"])}
            )
            if self.network.stop_training:
                break
        if not settings.average_weights or steps < _WARM_UP_STEPS:
            self._update_average(1)
        if not math.isfinite(total):
            raise InputError(f"Training diverged. Pass a lower {option('learning_rate')}.")
        return total / sum(len(example.words) for example in examples)

    def _peak_rate(self) -> float:
        """The setting, unless a callback has given the optimizer another rate."""
        rate = self.optimizer.learning_rate.numpy()
        return self.settings.learning_rate if rate == np.float32(self.settings.learning_rate) else float(rate)

    def _logs(self) -> dict[str, float]:
        history = self.history
        return {"loss": history.loss[-1], "val_loss": history.dev_loss[-1], "val_f1": history.dev_f1[-1]}

    def _save_keras_file(self, path: str, **options: Any) -> None:
        """For ModelCheckpoint: the network as it was just scored, in the form that `to_keras` gives."""
        portable_model([self._stored(self._snapshot())]).save(path, **options)

    def _learn(self, batch: Batch, rate: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        variables = self.network.trainable_variables
        hashed = batch.get("hashed", rate)
        with tf.GradientTape() as tape:
            tape.watch(hashed)
            emissions = self.network(batch, training=True) - self.adjustments.handicaps
            loss = self.network.summed_loss(batch, emissions)
            mean = loss / self.settings.batch_size
        *gradients, table_gradient = tape.gradient(mean, [*variables, hashed], unconnected_gradients="zero")
        peak_rate = tf.identity(self.optimizer.learning_rate)
        self.optimizer.learning_rate.assign(rate)
        # Adam undoes any scaling of a gradient, so it is the step that is scaled.
        named, paces = self.network.named_variables(), self.adjustments.paces
        before = {name: tf.identity(named[name].value) for name in paces}
        self.optimizer.apply([tf.convert_to_tensor(gradient) for gradient in gradients], variables)
        for name, values in before.items():
            named[name].assign(values + paces[name] * (named[name] - values))
        self.optimizer.learning_rate.assign(peak_rate)
        return loss, table_gradient

    def _score(self, batch: Batch) -> tuple[tf.Tensor, tf.Tensor]:
        emissions = self.network(batch)
        return emissions, self.network.summed_loss(batch, emissions)

    def _with_hashed(self, batch: Arrays, dropout: float = 0.0) -> Arrays:
        if self.table:
            batch["hashed"] = self.table.read(batch.pop("buckets"), dropout)
        return batch

    def _update_average(self, share: float) -> None:
        for name, values in self.network.read_weights().items():
            self.average[name] += share * (values - self.average[name])

    def _on_dev(self, weights: Weights) -> tuple[float, Outcomes]:
        current = self.network.read_weights()
        self.network.write_weights(weights)
        decoder = Decoder(transitions_of(weights))
        outcomes = Outcomes(self.start.labels)
        total = 0.0
        for indexes, batch in self.batcher.in_order(self.dev):
            emissions, loss = self._scores(self._with_hashed(batch))
            found = decoder(emissions.numpy().transpose(1, 0, 2), np.count_nonzero(batch["tokens"], axis=1))
            outcomes.add([self.dev[index] for index in indexes], found)
            total += float(loss)
        self.network.write_weights(current)
        return total / sum(len(example.words) for example in self.dev), outcomes

    def _judge_epoch(self) -> None:
        history = self.history
        loss, outcomes = self._on_dev(self.average)
        history.dev_loss.append(loss)
        history.dev_f1.append(outcomes.f1)
        # While F1 stands still, as it does at 0 in the first epochs, a falling loss counts as progress.
        use_f1 = self.settings.stop_on == "f1"
        merits = [
            (f1 * use_f1, -dev_loss) for f1, dev_loss in zip(history.dev_f1, history.dev_loss, strict=True)
        ]
        if merits[-1] == max(merits) or self.settings.stop_on == "epochs":
            history.best_epoch = len(merits)
            self.best = self._snapshot()

    def _snapshot(self) -> Weights:
        weights = {name: values.copy() for name, values in self.average.items()}
        if self.table and self.settings.table_rate:
            weights[_TABLE] = self.table.rows.copy()
        return weights

    def _stored(self, snapshot: Weights) -> StoredNetwork:
        weights, featurizer = dict(snapshot), self.start.featurizer
        if _TABLE in weights:
            hashed = Table.quantize(weights.pop(_TABLE))
            featurizer = replace(featurizer, tables=replace(featurizer.tables, hashed=hashed))
        return replace(self.start, featurizer=featurizer, weights=weights)

    def _best_model(self) -> StoredNetwork:
        best = self._stored(self.best)
        if hashed := best.featurizer.tables.hashed:
            self.table = TrainableTable(hashed.rows())
        return replace(best, calibration=self._on_dev(best.weights)[1].calibration())

    def _variables(self) -> list[keras.Variable]:
        return [*self.network.variables, *self.optimizer.variables]

    def _state(self) -> Arrays:
        state = {
            f"variable/{index}": np.array(variable.numpy())
            for index, variable in enumerate(self._variables())
        }
        state |= {f"average/{name}": values for name, values in self.average.items()}
        state |= {f"best/{name}": values for name, values in self.best.items()}
        if self.table and self.settings.table_rate:
            state |= {"table/rows": self.table.rows, "table/squared": self.table.squared_gradients}
        return state

    def _restore(self, state: Arrays, history: History) -> None:
        def group(prefix: str) -> Weights:
            return {
                name.removeprefix(prefix): values for name, values in state.items() if name.startswith(prefix)
            }

        for index, variable in enumerate(self._variables()):
            variable.assign(state[f"variable/{index}"])
        self.average, self.best, self.history = group("average/"), group("best/"), history
        if self.table and self.settings.table_rate:
            self.table.rows, self.table.squared_gradients = state["table/rows"], state["table/squared"]


def _open_shape(name: str, values: np.ndarray) -> list[int | None]:
    open_axes = 2 if name in ("tokens", "allowed") else 1
    return [None] * open_axes + list(values.shape[open_axes:])
