"""XLM-R's SentencePiece model and embedding table, cut down to our scripts and to 128 columns."""

import numpy as np
import regex
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from sentencepiece import sentencepiece_model_pb2
from sklearn.decomposition import PCA

from mlner.model.network.tables import Table
from mlner.training.embeddings import standardized

_REPOSITORY = "FacebookAI/xlm-roberta-base"
_WIDTH = 128
_OUR_SCRIPTS = regex.compile(
    r"▁?(?:[!-~\p{Devanagari}\p{Bengali}\p{Tamil}\p{Telugu}\p{Kannada}\p{Malayalam}।॥\u200c\u200d]*|\p{Extended_Pictographic})"
)


def piece_table() -> tuple[bytes, Table]:
    """Downloads the model from huggingface.co, once."""
    model = sentencepiece_model_pb2.ModelProto()
    with open(hf_hub_download(_REPOSITORY, "sentencepiece.bpe.model"), "rb") as stored:  # noqa: PTH123
        model.ParseFromString(stored.read())
    with safe_open(hf_hub_download(_REPOSITORY, "model.safetensors"), "numpy") as weights:
        embeddings = weights.get_tensor("roberta.embeddings.word_embeddings.weight")

    kept = [(row, piece) for row, piece in enumerate(model.pieces) if _OUR_SCRIPTS.fullmatch(piece.piece)]
    # XLM-R's rows are one ahead of SentencePiece's.
    vectors = standardized(embeddings[[row + 1 for row, _ in kept]])
    rows = standardized(PCA(_WIDTH, svd_solver="covariance_eigh").fit_transform(vectors)).astype(np.float32)
    rows[0] = 0

    pruned = sentencepiece_model_pb2.ModelProto(
        trainer_spec=model.trainer_spec, normalizer_spec=model.normalizer_spec
    )
    pruned.pieces.extend(piece for _, piece in kept)
    return pruned.SerializeToString(), Table.quantize(rows)
