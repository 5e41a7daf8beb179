from . import counting as counting
from . import pairs as pairs
from .document import Document as Document
from .document import Entity as Entity
from .errors import DataWarning as DataWarning
from .errors import InputError as InputError
from .errors import MissingExtraError as MissingExtraError
from .errors import MlnerError as MlnerError
from .errors import ModelError as ModelError
from .evaluation.audit.api import audit as audit
from .evaluation.check.api import check as check
from .evaluation.scoring.api import evaluate as evaluate
from .evaluation.scoring.comparison import compare as compare
from .evaluation.scoring.matching import score as score
from .evaluation.scoring.report import Report as Report
from .formats.corpus import read_corpus as read_corpus
from .formats.corpus import write_corpus as write_corpus
from .names.name_list import NameList as NameList
from .pairs import normalize as normalize
from .pipeline.loading import load as load
from .pipeline.loading import predict as predict
from .pipeline.tagger import Tagger as Tagger
from .sources.reading import read_posts as read_posts
from .submission import submit as submit
from .training.api import train as train
from .training.cross_validation import cross_validate as cross_validate

__version__: str
