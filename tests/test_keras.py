import numpy as np
import pytest

import mlner
from mlner.keras import inputs as keras_inputs
from mlner.keras import tags
from mlner.model.decoding import Decoder
from mlner.model.folder import write_folder
from mlner.training.examples import Example
from mlner.training.network.backend import keras
from mlner.training.network.keras_model import Network
from mlner.training.network.starting_point import fresh_network
from mlner.training.network.stored_network import StoredNetwork
from mlner.training.presets import PAPER, Settings

SENTENCES = [["kal", "Virat", "Kohli", "Mumbai", "mein", "tha"], ["#चेन्नई"], ["Jio", "ka", "network"]]
SMALL = Settings(table_rows=512).changed(pretrained=False, lstm_units=4)


def assert_matches_onnx_runtime(model, tagger):
    lengths = np.array([len(words) for words in SENTENCES])
    emissions = next(tagger.model.emissions([SENTENCES]))
    settings = tagger.folders[0].settings
    if settings["architecture"]["crf"]:
        expected = Decoder(np.array(settings["transitions"], np.float32)).marginals(emissions, lengths)
    else:
        expected = np.array(keras.ops.softmax(emissions.transpose(1, 0, 2)))
    real = np.arange(lengths.max()) < lengths[:, None]
    np.testing.assert_allclose(
        np.array(model(keras_inputs(tagger, SENTENCES)))[real], expected[real], atol=1e-3
    )


def test_a_shipped_model_is_summarised_saved_and_loaded(tmp_path, capsys):
    tagger = mlner.load("hi-en")
    model = tagger.to_keras()
    model.summary(line_length=200)
    summary = capsys.readouterr().out
    assert all(name in summary for name in ("character_cnn", "word_cnn", "bilstm", "crf"))
    model.save(tmp_path / "model.keras")
    loaded = keras.models.load_model(tmp_path / "model.keras")
    assert_matches_onnx_runtime(loaded, tagger)
    best = loaded.predict(keras_inputs(tagger, SENTENCES), verbose=0).argmax(axis=2)[0]
    assert [tags(tagger)[index] for index in best] == tagger.tag_tokens(SENTENCES)[0]


@pytest.mark.parametrize(
    "settings",
    [
        PAPER.changed(word2vec=False, lstm_units=4),
        SMALL.changed(characters="bilstm", word_cnn=False, recurrence="lstm"),
        SMALL.changed(characters="none", recurrence="none", hashed_features=False),
    ],
)
def test_every_shape_of_network_has_its_keras_model(settings, tmp_path):
    start = fresh_network([Example(words, []) for words in SENTENCES * 2], ["PER"], "hi-en", settings)
    random = np.random.default_rng(0)
    weights = {
        name: values + random.normal(scale=0.2, size=values.shape)
        for name, values in Network(start.featurizer, 3).read_weights().items()
    }
    stored = StoredNetwork("hi-en", ["PER"], start.featurizer, weights)
    write_folder(tmp_path, stored.settings(), stored.files())
    tagger = mlner.load(tmp_path)
    tagger.to_keras().save(tmp_path / "model.keras")
    assert_matches_onnx_runtime(keras.models.load_model(tmp_path / "model.keras"), tagger)


def test_what_is_not_one_network_is_refused(inputs):
    with pytest.raises(mlner.ModelError, match="one network for each pair"):
        mlner.load().to_keras()
    with pytest.raises(mlner.ModelError, match="no neural network"):
        mlner.load(inputs.parent / "model/stored/crf-1").to_keras()
