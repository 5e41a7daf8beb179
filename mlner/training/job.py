"""What a run trains on, and how that changes when the user brings types of their own."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from mlner.errors import InputError, option
from mlner.pipeline.tagger import Tagger
from mlner.training.examples import Example
from mlner.training.label_matching import LabelMatch
from mlner.training.presets import Settings
from mlner.training.rehearsal import Rehearsal

# With fewer sentences than this, the hashed table would learn the user's names by heart.
_FEW_SENTENCES = 1000
_FEW_SENTENCES_SETTINGS = {"epochs": 6, "table_rate": 0.0, "word_dropout": 0.3, "learning_rate": 0.003}
# However few the user's sentences are, so many changed copies stand against the rehearsed posts.
_COPIES = 1000
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    train: Sequence[Example]
    dev: Sequence[Example]
    labels: list[str]
    settings: Settings
    start: Tagger | None
    rehearsal: Rehearsal | None = None

    def with_rehearsal(self, *, keep_types: bool, chosen: Collection[str]) -> Self:
        """The job with rehearsal and its defaults, if it needs them. `chosen` names the user's settings."""
        if keep_types and not self.settings.rehearsal:
            raise InputError(
                f"{option('keep_types', True)} needs rehearsal. Leave out {option('rehearsal', 0)}."
            )
        if self.start is None or not self.settings.rehearsal:
            return self
        match = LabelMatch.of(self.start, self.train, self.labels)
        is_small = len(self.train) < _FEW_SENTENCES
        # A general corpus shows by itself what is none of its types, unless it is small and has new ones.
        is_general = match.has_classic_types and not (match.new and is_small)
        if is_general and not (keep_types and match.left_out):
            return self
        if not match.left_out and not match.new:
            return self

        defaults: dict[str, Any] = {}
        if is_small:
            defaults |= _FEW_SENTENCES_SETTINGS | {"augment": _COPIES / len(self.train)}
        if keep_types:
            defaults["rehearsal"] = max(self.settings.rehearsal, len(self.train))
        # A small dev set reaches its best F1 long before the left-out types are learnt.
        if is_small and "patience" not in chosen:
            defaults["stop_on"] = "epochs"
        settings = self.settings.changed(**{name: defaults[name] for name in defaults.keys() - set(chosen)})
        # The starting model's own labels and a new one are what correcting `select`'s posts gives.
        is_respelt = any(old != label for old, label in match.shared.items())
        has_own_rules = is_general or (match.has_classic_types and is_respelt)
        rehearsal = Rehearsal(self.start, match, self.train, keep_types, has_own_rules, settings.rehearsal)
        job = replace(self, settings=settings, rehearsal=rehearsal)
        if keep_types:
            return job._keeping(match.left_out)
        if match.left_out:
            logger.info(
                "The model will not find %s. To keep them, pass %s.",
                ", ".join(match.left_out),
                option("keep_types", True),
            )
        return job

    def _keeping(self, labels: list[str]) -> Self:
        """The user's posts do not label these types, so any of their other words may be one."""
        train, dev = (
            [replace(item, unlabelled=tuple(labels)) for item in part] for part in (self.train, self.dev)
        )
        return replace(self, train=train, dev=dev, labels=[*labels, *self.labels])
