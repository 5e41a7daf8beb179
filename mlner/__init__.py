"""Named-entity recognition for India's code-mixed social media."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mlner.document import Document, Entity
from mlner.errors import DataWarning, InputError, MissingExtraError, MlnerError, ModelError
from mlner.pairs import normalize

if TYPE_CHECKING:
    from mlner.evaluation.audit.api import audit
    from mlner.evaluation.check.api import check
    from mlner.evaluation.scoring.api import evaluate
    from mlner.evaluation.scoring.comparison import compare
    from mlner.evaluation.scoring.matching import score
    from mlner.evaluation.scoring.report import Report
    from mlner.formats.corpus import read_corpus, write_corpus
    from mlner.names.name_list import NameList
    from mlner.pipeline.api import predict
    from mlner.pipeline.loading import load
    from mlner.pipeline.tagger import Tagger
    from mlner.sources.reading import read_posts
    from mlner.submission import submit
    from mlner.training.api import train
    from mlner.training.cross_validation import cross_validate

__version__ = "0.1.0"

# Imported on first use, so that each command pays only for what it needs.
_HOMES = {
    "NameList": "mlner.names.name_list",
    "Report": "mlner.evaluation.scoring.report",
    "Tagger": "mlner.pipeline.tagger",
    "audit": "mlner.evaluation.audit.api",
    "check": "mlner.evaluation.check.api",
    "compare": "mlner.evaluation.scoring.comparison",
    "cross_validate": "mlner.training.cross_validation",
    "evaluate": "mlner.evaluation.scoring.api",
    "read_corpus": "mlner.formats.corpus",
    "submit": "mlner.submission",
    "write_corpus": "mlner.formats.corpus",
    "load": "mlner.pipeline.loading",
    "predict": "mlner.pipeline.api",
    "read_posts": "mlner.sources.reading",
    "score": "mlner.evaluation.scoring.matching",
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
