"""Vectors learnt from text without labels."""

import zlib
from collections import Counter
from collections.abc import Sequence

import numpy as np
from gensim.models import FastText, Word2Vec

from mlner.model import hashing
from mlner.model.decoding import Floats
from mlner.model.hashing import Hashes
from mlner.model.network.tables import Table
from mlner.model.network.vocabulary import RESERVED, Vocabulary
from mlner.model.network.word_forms import WordForms
from mlner_preprocessing import SOUND_NORMALIZER

_VECTOR_WIDTH = 61
# Rarer words get no vector, as a word that is new at predict time gets none.
_MIN_COUNT = 3


def word2vec(sentences: Sequence[Sequence[str]], width: int, seed: int, **options: int) -> Word2Vec:
    """One worker and a fixed hash, so that a seed decides the result."""
    return Word2Vec(
        sentences,
        vector_size=width,
        window=5,
        min_count=1,
        workers=1,
        seed=seed,
        hashfxn=_fixed_hash,
        **options,
    )


def word2vec_rows(
    sentences: Sequence[Sequence[str]], vocabulary: Vocabulary, width: int, seed: int
) -> Floats:
    vectors = word2vec(sentences, width, seed).wv
    rows = np.zeros((len(vocabulary), width), dtype=np.float32)
    for row, entry in enumerate(vocabulary.entries, RESERVED):
        if entry in vectors:
            rows[row] = vectors[entry]
    return rows


def pretrain_vectors(sentences: Sequence[Sequence[str]], epochs: int) -> tuple[Hashes, Table]:
    """fastText over sound keys, with how often each word is used, capitalised and made a hashtag."""
    spellings = list(dict.fromkeys(word for sentence in sentences for word in sentence))
    key_of = dict(zip(spellings, WordForms.of(spellings, SOUND_NORMALIZER).keys, strict=True))
    keyed = [[key_of[word] for word in sentence] for sentence in sentences]
    vectors = FastText(
        keyed, vector_size=_VECTOR_WIDTH, sg=1, window=3, min_count=_MIN_COUNT, min_n=4, max_n=5,
        bucket=400_000, epochs=epochs, sample=1e-4, workers=1, seed=0, hashfxn=_fixed_hash,
    ).wv  # fmt: skip

    inside = [word for sentence in sentences for word in sentence[1:] if word.isascii()]
    latin = Counter(key_of[word] for word in inside)
    capitalised = Counter(key_of[word] for word in inside if word[0].isupper())
    tagged = Counter(key_of[word] for sentence in sentences for word in sentence if word[0] == "#")
    usage = [
        (np.log(count) / 5, 2 * capitalised[key] / (latin[key] + 2), 2 * tagged[key] / (count + 2))
        for key in vectors.index_to_key
        for count in [vectors.get_vecattr(key, "count")]
    ]
    rows = np.column_stack([standardized(vectors.vectors), usage]).astype(np.float32)
    keys, first = np.unique(hashing.whole(hashing.code_points(vectors.index_to_key)), return_index=True)
    return keys, Table.quantize(np.pad(rows[first], [(1, 0), (0, 0)]))


def standardized(vectors: Floats) -> Floats:
    """Centred, and of one length, at which a value is about a half."""
    centred = vectors - vectors.mean(axis=0)
    return centred * (0.5 * np.sqrt(vectors.shape[1]) / np.linalg.norm(centred, axis=1, keepdims=True))


def _fixed_hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
