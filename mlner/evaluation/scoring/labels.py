"""Gold and predicted labels brought to one spelling, and what to say when they cannot be."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from mlner.document import Document
from mlner.errors import InputError
from mlner.tags import OUTSIDE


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
    """Copies of both sides with `label_map` applied, letter case joined, and only `types` kept."""
    if not _counts(gold):
        raise InputError("The gold data has no entities, so there is nothing to score. Give a labelled file.")
    offered = [*(model_labels or ()), *_counts(predicted)]
    mapping = {old.casefold(): new for old, new in (label_map or {}).items()}
    mapped = {label: mapping.get(label.casefold(), label) for label in [*offered, *_counts(gold)]}
    spellings = {name.casefold(): name for name in reversed(mapped.values())}
    names = {label: spellings[name.casefold()] for label, name in mapped.items()}
    wanted = _wanted(types, spellings) - {OUTSIDE}
    kept = {label: name for label, name in names.items() if name in wanted}

    gold, predicted = _renamed(gold, kept), _renamed(predicted, kept)
    if not _counts(gold):
        raise InputError(
            "No gold entity is left to score. Check --types (types=) and --label-map (label_map=): "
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


def _wanted(types: Iterable[str] | None, spellings: Mapping[str, str]) -> set[str]:
    if types is None:
        return set(spellings.values())
    types = [types] if isinstance(types, str) else list(types)
    for name in types:
        if name.casefold() not in spellings:
            known = ", ".join(sorted(set(spellings.values()) - {OUTSIDE}))
            raise InputError(f"There is no type {name!r} to score. Use some of: {known}.")
    return {spellings[name.casefold()] for name in types}


def _counts(documents: Iterable[Document]) -> Counter[str]:
    return Counter(entity.label for document in documents for entity in document.entities)


def _renamed(documents: Iterable[Document], names: Mapping[str, str]) -> list[Document]:
    return [
        replace(post, entities=[replace(e, label=names[e.label]) for e in post.entities if e.label in names])
        for post in documents
    ]


def _mismatches(
    gold: list[Document], predicted: list[Document], possible: set[str], model_labels: list[str] | None
) -> list[str]:
    in_gold, in_predicted = _counts(gold), _counts(predicted)
    only_gold, only_predicted = (
        sorted(in_gold.keys() - possible),
        sorted(in_predicted.keys() - in_gold.keys()),
    )
    shared = sorted(in_gold.keys() & possible)
    guesses = _likely_map(gold, predicted, only_gold, sorted(possible - in_gold.keys()))
    rename = f"--label-map {guesses or 'GOLD=PREDICTED'} (label_map=)"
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
        remedies.append(f"score only the shared types with --types {','.join(shared)} (types=)")
    if causes:
        return [f"{' '.join(causes)} If that is not meant, {', or '.join(remedies)}."]
    return [] if in_predicted else ["No entity was predicted, so every score is 0."]


def _likely_map(
    gold: list[Document], predicted: list[Document], unknown: list[str], unused: list[str]
) -> str:
    """For each unknown gold label, the unused one that is most often predicted on its spans."""
    together: Counter[tuple[str, str]] = Counter()
    for gold_post, predicted_post in zip(gold, predicted, strict=True):
        found = {(entity.start, entity.end): entity.label for entity in predicted_post.entities}
        together.update((e.label, found.get((e.start, e.end), "")) for e in gold_post.entities)
    guesses: dict[str, str] = {}
    for (old, new), _ in together.most_common():
        if old in unknown and new in unused and old not in guesses and new not in guesses.values():
            guesses[old] = new
    return ",".join(f"{old}={new}" for old, new in sorted(guesses.items()))
