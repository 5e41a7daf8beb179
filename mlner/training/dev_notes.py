"""Why a run's dev F1 may say little about new posts."""

from collections.abc import Sequence

from mlner.errors import counted, option
from mlner.evaluation.duplicates import duplicate_key
from mlner.training.examples import Example

# With fewer, the 95% interval of an F1 near 80 is over 20 points wide.
_MIN_ENTITIES = 50
_MAX_SHARE_OF_SENTENCES, _MAX_SHARE_OF_NAMES = 0.5, 0.9


def dev_notes(train: Sequence[Example], dev: Sequence[Example]) -> list[str]:
    """A sentence for each reason not to trust a score on `dev`."""
    notes = []
    names = _names(dev)
    if len(names) < _MIN_ENTITIES:
        notes.append(
            "The dev set is too small for its F1 to mean much: "
            f"it has {counted(len(names), 'entity', 'entities')}. "
            f"Give {option('dev')} at least {_MIN_ENTITIES}."
        )
    likenesses = []
    if (share := _share_among(_contexts(dev), _contexts(train))) >= _MAX_SHARE_OF_SENTENCES:
        likenesses.append(
            f"{share:.0%} of its sentences differ from a training sentence at most in their names"
        )
    if (share := _share_among(names, _names(train))) >= _MAX_SHARE_OF_NAMES:
        likenesses.append(f"{share:.0%} of its names are training names")
    if likenesses:
        notes.append(
            "The dev set is too like the training set for its F1 to hold on new posts: "
            f"{', and '.join(likenesses)}. Give {option('dev')} other posts, with other names."
        )
    return notes


def _names(examples: Sequence[Example]) -> list[str]:
    return [duplicate_key(item.words[start:end]) for item in examples for start, end, _ in item.spans]


def _contexts(examples: Sequence[Example]) -> list[str]:
    """Each sentence that has names, without them."""
    contexts = []
    for example in examples:
        inside = {index for start, end, _ in example.spans for index in range(start, end)}
        if inside:
            contexts.append(
                duplicate_key([word for at, word in enumerate(example.words) if at not in inside])
            )
    return contexts


def _share_among(keys: Sequence[str], others: Sequence[str]) -> float:
    known = set(others)
    return sum(key in known for key in keys) / max(len(keys), 1)
