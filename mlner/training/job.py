"""What a run trains on, and how that changes when the user brings types of their own."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from mlner.errors import InputError, option
from mlner.model.architecture import Architecture
from mlner.pipeline.tagger import Tagger
from mlner.training.examples import Example
from mlner.training.label_matching import LabelMatch
from mlner.training.presets import Settings
from mlner.training.rehearsal import Rehearsal

# With fewer sentences than this, the hashed table would learn the user's names by heart.
_FEW_SENTENCES = 1000
_FEW_SENTENCES_SETTINGS = {"epochs": 6, "table_rate": 0.0, "word_dropout": 0.3}
# However few the user's sentences are, so many changed copies stand against the rehearsed posts.
_COPIES = 1000
# A new type needs long steps, which would harm an earlier type that is learnt by the same units.
_NEW_TYPE_RATE, _MIXED_RATE = 0.008, 0.003
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    train: Sequence[Example]
    dev: Sequence[Example]
    labels: list[str]
    settings: Settings
    start: Tagger | None
    rehearsal: Rehearsal | None = None
    # The labels that are new to the starting model and have only a few sentences to be learnt from.
    few_shot: Sequence[str] = ()
    # Whether they are learnt by a side network, which leaves the starting model's units as they are.
    side_network: bool = False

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

        # The starting model's own labels and a new one are what correcting `select`'s posts gives.
        is_respelt = any(old != label for old, label in match.shared.items())
        has_own_rules = is_general or (match.has_classic_types and is_respelt)
        few_shot = match.new if is_small and not has_own_rules else []
        shape = Architecture(**self.start.folders[0].settings["architecture"])
        side_network = bool(few_shot) and (keep_types or not match.left_out) and shape.can_double

        defaults: dict[str, Any] = {}
        if is_small:
            defaults |= _FEW_SENTENCES_SETTINGS | {"augment": _COPIES / len(self.train)}
        if few_shot:
            is_apart = side_network or not (keep_types or match.shared)
            defaults["learning_rate"] = _NEW_TYPE_RATE if is_apart else _MIXED_RATE
        if keep_types:
            defaults["rehearsal"] = max(self.settings.rehearsal, len(self.train))
        # A small dev set reaches its best F1 long before the left-out types are learnt.
        if is_small and "patience" not in chosen:
            defaults["stop_on"] = "epochs"
        settings = self.settings.changed(**{name: defaults[name] for name in defaults.keys() - set(chosen)})
        rehearsal = Rehearsal(self.start, match, self.train, keep_types, has_own_rules, settings.rehearsal)
        job = replace(
            self, settings=settings, rehearsal=rehearsal, few_shot=few_shot, side_network=side_network
        )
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
