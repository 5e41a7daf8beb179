"""The trained network on ONNX Runtime."""

import json
import threading
import weakref
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import onnxruntime
import safetensors.numpy

from mlner.model.architecture import Architecture
from mlner.model.decoding import Floats
from mlner.model.folder import TABLES, ModelFolder
from mlner.model.network.features import Featurizer
from mlner.model.network.tables import Tables
from mlner.model.network.vocabulary import Vocabulary
from mlner.model.sequence_model import Sentences, SequenceModel
from mlner.model.word_cache import WordCache
from mlner_preprocessing import Normalizer

ENCODER, DECODER, VOCABULARIES = "encoder.onnx", "decoder.onnx", "vocabularies.json"
_CERTAIN_LEAD = 3.0
_CACHED_WORDS = 36_864
_BUCKETS_A_LOOKUP = 24

# The shipped pairs all read the base's tables, which are held once.
_open_tables: weakref.WeakValueDictionary[tuple[Path, int], Tables] = weakref.WeakValueDictionary()
_tables_lock = threading.Lock()


class NetworkModel(SequenceModel):
    def __init__(self, folder: ModelFolder, member: int = 0, featurizer: Featurizer | None = None) -> None:
        """An ensemble's folder holds several members, each with its own featurizer."""
        super().__init__(folder, np.array(folder.settings["transitions"], dtype=np.float32))
        # It moves a score slightly, so models of version 1 are decoded in full.
        if folder.settings["versions"]["features"] > 1:
            self.certain_lead = _CERTAIN_LEAD
        self.featurizer = featurizer or read_featurizer(folder)
        self._encoder = open_graph(folder.read(member_file(ENCODER, member)))
        self._decoder_graph = open_graph(folder.read(member_file(DECODER, member)))
        self._cache = WordCache(self._encode, self._encoder.get_outputs()[0].shape[1], _CACHED_WORDS)
        if not folder.is_shipped:
            self._check_vocabularies()

    def emissions(self, buckets: Sequence[Sentences]) -> Iterator[Floats]:
        # New words are much cheaper to encode many at a time.
        for at in range(0, len(buckets), _BUCKETS_A_LOOKUP):
            group = buckets[at : at + _BUCKETS_A_LOOKUP]
            vectors = self._cache.vectors(chain.from_iterable(group))
            for sentences in group:
                lengths = list(map(len, sentences))
                yield self._read(vectors[: sum(lengths)], lengths)
                vectors = vectors[sum(lengths) :]

    def _read(self, vectors: Floats, lengths: list[int]) -> Floats:
        # Zeros past the end are what the word CNN sees at the edge of any sentence.
        padded = np.zeros((max(lengths), len(lengths), vectors.shape[1]), dtype=np.float32)
        sizes = np.array(lengths, dtype=np.int32)
        padded.transpose(1, 0, 2)[np.arange(len(padded)) < sizes[:, None]] = vectors
        return self._decoder_graph.run(None, {"vectors": padded, "lengths": sizes})[0]

    def _check_vocabularies(self) -> None:
        """Encode the last word and character, which raises if the graph has no row for them."""
        featurizer = self.featurizer
        shapes = {item.name: item.shape for item in self._encoder.get_inputs()}
        if "characters" in shapes and shapes["characters"][1] != featurizer.architecture.max_characters:
            raise ValueError("max_characters is not the encoder's")
        inputs = featurizer(["a"])
        for name, vocabulary in (("words", featurizer.words), ("characters", featurizer.characters)):
            if name in inputs:
                inputs[name][:] = len(vocabulary) - 1
        self._encoder.run(None, inputs)

    def _encode(self, words: list[str]) -> Floats:
        return self._encoder.run(None, self.featurizer(words))[0]


def member_file(name: str, member: int) -> str:
    return f"member-{member}.{name}" if member else name


def read_featurizer(folder: ModelFolder) -> Featurizer:
    stored = json.loads(folder.read(VOCABULARIES))
    return Featurizer(
        Architecture(**folder.settings["architecture"]),
        Normalizer(stored["normalizer_rules"], stored["letters"]),
        Normalizer(stored["sound_rules"], stored["letters"]),
        Vocabulary(stored["words"]),
        Vocabulary(stored["characters"]),
        _read_tables(folder),
    )


def _read_tables(folder: ModelFolder) -> Tables:
    folder = folder.holder_of(TABLES)
    if not folder.has(TABLES):
        return Tables()
    key = folder.path.resolve(), folder.settings["files"][TABLES]
    with _tables_lock:
        tables = _open_tables.get(key)
        if tables is None:
            tables = _open_tables[key] = Tables.from_arrays(safetensors.numpy.load(folder.read(TABLES)))
        return tables


def open_graph(graph: bytes) -> onnxruntime.InferenceSession:
    # The environment variable comes too late if the program imported ONNX Runtime before mlner.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # The matrices are too small for threads to pay; more cores are used through worker processes.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # Errors are raised, so they need not be logged as well.
    options.log_severity_level = 4
    # Each of the shipped graphs would keep the memory of its largest batch.
    options.enable_mem_pattern = options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], enable_fallback=False
    )
