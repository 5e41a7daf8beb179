"""Gold and predicted labels brought to one spelling, and what to say when they cannot be."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from mlner.document import Document, label_counts, renamed
from mlner.errors import InputError, option
from mlner.tags import OUTSIDE, known_label, match_label


class Relabelled(NamedTuple):
    gold: list[Document]
    predicted: list[Document]
    # The labels that were read as others, and the ones that were not scored.
    renamed: dict[str, str]
    left_out: list[str]
    notes: list[str]


def relabel(
    gold: Sequence[Document],
    predicted: Sequence[Document],
    *,
    model_labels: Collection[str] | None,
    label_map: Mapping[str, str] | None,
    types: Iterable[str] | None,
) -> Relabelled:
    """Copies of both sides with `label_map` applied, spellings joined, and only `types` kept."""
    if not label_counts(gold):
        raise InputError("The gold data has no entities, so there is nothing to score. Give a labelled file.")
    offered = [*(model_labels or ()), *label_counts(predicted)]
    mapping = {old.casefold(): new for old, new in (label_map or {}).items()}
    mapped = {label: mapping.get(label.casefold(), label) for label in [*offered, *label_counts(gold)]}
    # A gold label that the model spells by a synonym, and that the user has not mapped, follows the model's.
    gold_keys = {label.casefold() for label in label_counts(gold)}
    unclaimed = [label for label in offered if label.casefold() not in gold_keys]
    for label in label_counts(gold):
        if label.casefold() not in {*mapping, *map(str.casefold, offered)} and (
            synonym := match_label(label, unclaimed)
        ):
            mapped[label] = mapped[synonym]
    spellings = {name.casefold(): name for name in reversed(mapped.values())}
    names = {label: spellings[name.casefold()] for label, name in mapped.items()}
    wanted = set(names.values()) - {OUTSIDE}
    if types is not None:
        wanted = {
            known_label(name, sorted(wanted)) for name in ([types] if isinstance(types, str) else types)
        }
    kept = {label: name for label, name in names.items() if name in wanted}

    gold, predicted = renamed(gold, kept), renamed(predicted, kept)
    if not label_counts(gold):
        raise InputError(
            f"No gold entity is left to score. Check {option('types')} and {option('label_map')}: "
            f"the labels are {', '.join(sorted(names))}."
        )
    possible = {kept[label] for label in offered if label in kept}
    return Relabelled(
        gold,
        predicted,
        {label: name for label, name in kept.items() if label != name},
        sorted(names.keys() - kept.keys()),
        _mismatches(gold, predicted, possible, None if model_labels is None else sorted(model_labels)),
    )


def _mismatches(
    gold: list[Document], predicted: list[Document], possible: set[str], model_labels: list[str] | None
) -> list[str]:
    in_gold, in_predicted = label_counts(gold), label_counts(predicted)
    only_gold = sorted(in_gold.keys() - possible)
    only_predicted = sorted(in_predicted.keys() - in_gold.keys())
    shared = sorted(in_gold.keys() & possible)
    guesses = _likely_map(gold, predicted, only_gold, sorted(possible - in_gold.keys()))
    rename = option("label_map", guesses or {"GOLD": "PREDICTED"})
    if model_labels is not None and not shared:
        raise InputError(
            f"The gold labels ({', '.join(only_gold)}) are none of the model's ({', '.join(model_labels)}), "
            f"so every score would be 0. Match them with {rename}, or train a model on these labels."
        )
    causes = []
    # With no model to ask, a type that is never predicted may simply be hard.
    if only_gold and (model_labels is not None or only_predicted):
        lack = "Nothing is predicted as" if model_labels is None else "The model has no type"
        count = sum(in_gold[label] for label in only_gold)
        causes.append(f"{lack} {', '.join(only_gold)}, so {count} of the gold entities cannot be found.")
    remedies = [f"match the labels with {rename}"] if causes else []
    if only_predicted:
        count = sum(in_predicted[label] for label in only_predicted)
        causes.append(
            f"The gold data has no {', '.join(only_predicted)}, "
            f"so {count} of the predictions cannot be right."
        )
    if causes and shared:
        remedies.append(f"score only the shared types with {option('types', shared)}")
    if causes:
        return [f"{' '.join(causes)} If that is not meant, {', or '.join(remedies)}."]
    return [] if in_predicted else ["No entity was predicted, so every score is 0."]


def _likely_map(
    gold: list[Document], predicted: list[Document], unknown: list[str], unused: list[str]
) -> dict[str, str]:
    """For each unknown gold label, the unused one that is most often predicted on its spans."""
    together: Counter[tuple[str, str]] = Counter()
    for gold_post, predicted_post in zip(gold, predicted, strict=True):
        found = {(entity.start, entity.end): entity.label for entity in predicted_post.entities}
        together.update((e.label, found.get((e.start, e.end), "")) for e in gold_post.entities)
    guesses: dict[str, str] = {}
    for (old, new), _ in together.most_common():
        if old in unknown and new in unused and old not in guesses and new not in guesses.values():
            guesses[old] = new
    return dict(sorted(guesses.items()))
