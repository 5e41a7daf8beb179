from itertools import pairwise, product

import numpy as np
import pytest

import mlner
from mlner.model.decoding import allowed_transitions
from mlner.model.folder import write_folder
from mlner.model.network.vocabulary import UNKNOWN
from mlner.pairs import known_pairs, languages_folder
from mlner.pipeline.loading import open_folder
from mlner.training.examples import Example, examples_from
from mlner.training.network.backend import keras, tf
from mlner.training.network.batches import Batcher
from mlner.training.network.keras_model import Network
from mlner.training.network.layers import CRF, Convolution, FusedLSTM
from mlner.training.network.starting_point import fresh_network
from mlner.training.network.stored_network import StoredNetwork
from mlner.training.presets import PAPER, Settings
from mlner.training.privacy import is_personal_word

EXAMPLES = examples_from(mlner.read_corpus(languages_folder() / "hi-en/corpus/dev.jsonl"))[:20]
LABELS = mlner.load("base").labels
SMALL = Settings(table_rows=512).changed(pretrained=False)


def keras_emissions(stored, network, examples):
    batch = Batcher(stored.featurizer, stored.labels, examples).batch(examples)
    if hashed := stored.featurizer.tables.hashed:
        batch["hashed"] = hashed.sum(batch.pop("buckets"))
    return network(batch).numpy()


def assert_matches_keras(tagger, stored, network):
    fast = next(tagger.model.emissions([[example.words for example in EXAMPLES]])).transpose(1, 0, 2)
    for example, expected, found in zip(
        EXAMPLES, keras_emissions(stored, network, EXAMPLES), fast, strict=True
    ):
        length = len(example.words)
        np.testing.assert_allclose(found[:length], expected[:length], atol=1e-3)
    # Alone, a sentence has no padding at all.
    shortest = min(range(len(EXAMPLES)), key=lambda place: len(EXAMPLES[place].words))
    alone = keras_emissions(stored, network, [EXAMPLES[shortest]])[0]
    np.testing.assert_allclose(fast[shortest, : len(alone)], alone, atol=1e-3)


@pytest.mark.parametrize("pair", known_pairs())
def test_the_shipped_files_rebuild_a_keras_model_that_matches_onnx_runtime(pair):
    stored = StoredNetwork.read(open_folder(pair))
    network = Network(stored.featurizer, 13)
    assert set(network.read_weights()) - set(stored.weights) == {"corpus_table.embeddings"}
    network.write_weights(stored.weights)
    assert_matches_keras(mlner.load(pair), stored, network)


@pytest.mark.parametrize(
    "settings",
    [
        PAPER.changed(word2vec=False),
        SMALL.changed(characters="bilstm", word_cnn=False),
        SMALL.changed(characters="none", recurrence="lstm", crf=False),
        SMALL.changed(recurrence="none", hashed_features=False),
    ],
)
def test_every_shape_of_network_is_exported_as_it_runs(settings, tmp_path):
    start = fresh_network(EXAMPLES, LABELS, "hi-en", settings)
    network = Network(start.featurizer, 13)
    random = np.random.default_rng(0)
    # Biases away from zero would show any padding that leaks.
    weights = {
        name: (values + random.normal(scale=0.05, size=values.shape)).astype(np.float16).astype(np.float32)
        for name, values in network.read_weights().items()
    }
    network.write_weights(weights)
    stored = StoredNetwork("hi-en", LABELS, start.featurizer, weights)
    write_folder(tmp_path, stored.settings(), stored.files())
    assert_matches_keras(mlner.load(tmp_path), stored, network)


@pytest.mark.parametrize("backwards", [False, True])
def test_the_fused_lstm_has_the_values_and_gradients_of_keras_own(backwards):
    ours, stock = (
        FusedLSTM(4, backwards=backwards, seed=0),
        keras.layers.LSTM(4, return_sequences=True, go_backwards=backwards),
    )
    assert_same_function(ours, lambda inputs: ours(inputs, tf.constant([5, 5])), stock, flip=backwards)


def test_the_convolution_has_the_values_and_gradients_of_keras_own():
    ours, stock = (
        kind(4, 3, padding="same", activation="relu") for kind in (Convolution, keras.layers.Conv1D)
    )
    assert_same_function(ours, ours, stock, flip=False)


def assert_same_function(ours, call, stock, *, flip):
    random = np.random.default_rng(0)
    inputs, weights = (tf.constant(random.normal(size=shape), tf.float32) for shape in ((2, 5, 3), (2, 5, 4)))
    call(inputs), stock(inputs)
    stock.set_weights(ours.get_weights())
    results = []
    for layer, run in ((ours, call), (stock, lambda values: stock(values)[:, :: -1 if flip else 1])):
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            total = tf.reduce_sum(run(inputs) * weights)
        results.append([total, *tape.gradient(total, [inputs, *layer.trainable_weights])])
    for found, expected in zip(*results, strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-5)


def test_the_crf_loss_matches_a_sum_over_every_path():
    random = np.random.default_rng(0)
    emissions, transitions = random.normal(size=(4, 5)), random.normal(size=(5, 5))
    # B-X; then O or either Y tag, as in a corpus that has no Y; then O; then padding.
    allowed = np.array([[0, 1, 0, 0, 0], [1, 0, 0, 1, 1], [1, 0, 0, 0, 0], [1, 0, 0, 0, 0]])
    everything = gold = 0
    for path in product(range(5), repeat=3):
        steps = list(pairwise((0, *path, 0)))
        if all(allowed_transitions(5)[step] for step in steps):
            score = emissions[range(3), path].sum() + sum(transitions[step] for step in steps)
            wrong = 3 - allowed[range(3), path].sum()
            everything += np.exp(score + wrong)
            gold += np.exp(score) * (wrong == 0)
    crf = CRF(5, margin=1.0)
    crf.transitions.assign(transitions)
    inputs = [tf.constant(values, tf.float32)[None] for values in (emissions, allowed, [[1], [1], [1], [0]])]
    assert float(crf(*inputs, tf.zeros(1))) == pytest.approx(np.log(everything / gold), abs=1e-4)


def test_soft_labels_that_are_certain_cost_what_hard_ones_do():
    random = np.random.default_rng(0)
    crf = CRF(5, margin=1.0)
    crf.transitions.assign(random.normal(size=(5, 5)))
    emissions = tf.constant(random.normal(size=(1, 4, 5)), tf.float32)
    inputs = emissions, tf.one_hot([[1, 2, 3, 0]], 5), tf.constant([[[1.0], [1], [1], [0]]])
    assert float(crf(*inputs, tf.ones(1))) == pytest.approx(float(crf(*inputs, tf.zeros(1))), abs=1e-4)


def test_weights_of_the_wrong_shape_are_an_error():
    network = Network(fresh_network(EXAMPLES, LABELS, "hi-en", SMALL).featurizer, 13)
    with pytest.raises(mlner.ModelError, match=r"scorer\.bias"):
        network.write_weights({"scorer.bias": np.zeros(5)})


def test_a_type_that_a_corpus_lacks_is_not_taught_as_no_entity():
    example = Example(["Jio", "Bigil"], [(0, 1, "ORG")], corpus=1, unlabelled=("WORK",))
    featurizer = fresh_network([example], ["ORG", "WORK"], "hi-en", SMALL).featurizer
    allowed = Batcher(featurizer, ["ORG", "WORK"], [example]).batch([example])["allowed"]
    assert allowed.tolist() == [[[0, 1, 0, 0, 0], [1, 0, 0, 1, 1]]]


def test_unknown_words_and_characters_are_met_in_training():
    twice = [item for item in EXAMPLES if not any(map(is_personal_word, item.words))] * 2
    batcher = Batcher(fresh_network(twice, LABELS, "hi-en", SMALL).featurizer, LABELS, twice)
    clean, noisy = batcher.batch(twice), next(batcher.shuffled(twice, SMALL, np.random.default_rng(0)))
    for name in ("words", "characters"):
        assert UNKNOWN not in clean[name]
        assert UNKNOWN in noisy[name]
