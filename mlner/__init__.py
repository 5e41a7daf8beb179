"""Named-entity recognition for India's code-mixed social media."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mlner.document import Document, Entity
from mlner.errors import DataWarning, InputError, MissingExtraError, MlnerError, ModelError
from mlner.pairs import normalize

if TYPE_CHECKING:
    from mlner.evaluation.api import evaluate
    from mlner.evaluation.audit import audit
    from mlner.evaluation.check import check
    from mlner.evaluation.comparison import compare
    from mlner.evaluation.report import Report
    from mlner.evaluation.scoring import score
    from mlner.formats.corpus import read_corpus, write_corpus
    from mlner.model.loading import load
    from mlner.model.name_list import NameList
    from mlner.model.tagger import Tagger
    from mlner.prediction import predict
    from mlner.streaming.reading import read_posts
    from mlner.submission import submit
    from mlner.training.api import train
    from mlner.training.cross_validation import cross_validate

__version__ = "0.1.0"

# Imported on first use, so that each command pays only for what it needs.
_HOMES = {
    "NameList": "mlner.model.name_list",
    "Report": "mlner.evaluation.report",
    "Tagger": "mlner.model.tagger",
    "audit": "mlner.evaluation.audit",
    "check": "mlner.evaluation.check",
    "compare": "mlner.evaluation.comparison",
    "cross_validate": "mlner.training.cross_validation",
    "evaluate": "mlner.evaluation.api",
    "read_corpus": "mlner.formats.corpus",
    "submit": "mlner.submission",
    "write_corpus": "mlner.formats.corpus",
    "load": "mlner.model.loading",
    "predict": "mlner.prediction",
    "read_posts": "mlner.streaming.reading",
    "score": "mlner.evaluation.scoring",
    "train": "mlner.training.api",
}

__all__ = [
    "DataWarning",
    "Document",
    "Entity",
    "InputError",
    "MissingExtraError",
    "MlnerError",
    "ModelError",
    "NameList",
    "Report",
    "Tagger",
    "audit",
    "check",
    "compare",
    "cross_validate",
    "evaluate",
    "load",
    "normalize",
    "predict",
    "read_corpus",
    "read_posts",
    "score",
    "submit",
    "train",
    "write_corpus",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mlner' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_HOMES[name]), name)
    return value


def __dir__() -> list[str]:
    return __all__
