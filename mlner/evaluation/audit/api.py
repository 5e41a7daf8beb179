"""Recall on groups of names, each tried in the same sentences."""

from itertools import product

from mlner.document import Document, Entity
from mlner.errors import InputError
from mlner.evaluation.audit.probes import (
    SLOT,
    Groups,
    Templates,
    builtin_templates,
    names_from,
    template_pairs,
    templates_from,
)
from mlner.evaluation.audit.report import CASINGS, AuditReport, Trial
from mlner.evaluation.scoring.api import model_name, tag_all
from mlner.pairs import pair_name
from mlner.pipeline.loading import Model, load
from mlner.pipeline.tagger import AUTO
from mlner_preprocessing import locate, split_words


def audit(
    model: Model = AUTO,
    *,
    groups: Groups | None = None,
    templates: Templates | None = None,
    language: str | None = None,
    label: str = "PER",
) -> AuditReport:
    """Put every name into every template, as written and in lower case, and count exact `label` spans.

    `groups` maps each group to its names, or is a CSV file with the columns name and group. `templates`
    are sentences with {name} in them, or a file of them; by default they are those of `language`, or
    else of the model's language.
    """
    if language is not None and templates is not None:
        raise InputError("The language chooses built-in templates. Give either it or your own templates.")
    if language is not None and pair_name(language) not in (choices := [*template_pairs(), "en"]):
        raise InputError(
            f"There are no templates for {language!r}. Use one of {', '.join(choices)}, or your own."
        )
    names, tagger = names_from(groups), load(model)
    own_label = next((own for own in tagger.labels if own.casefold() == label.casefold()), None)
    if own_label is None:
        raise InputError(
            f"The model has no label {label}, so it would find no name. "
            f"Choose one of {', '.join(tagger.labels)} with --label (label=)."
        )
    if templates is None:
        pairs = builtin_templates(language or tagger.language)
    else:
        pairs = dict.fromkeys(templates_from(templates), "")

    trials = []
    for template, casing in product(pairs, CASINGS):
        posts = [_filled(template, name.text, own_label, lower=casing == "lower") for name in names]
        for name, post, tagged in zip(names, posts, tag_all(tagger, posts), strict=True):
            wanted = post.entities[0]
            found = any(
                (e.start, e.end, e.label) == (wanted.start, wanted.end, own_label) for e in tagged.entities
            )
            trials.append(
                Trial(name.text, name.group, name.gender, template, pairs[template], casing, found, tagged)
            )
    return AuditReport(model_name(tagger), own_label, trials)


def builtin_names() -> list[str]:
    """Every name that the audit tries by default, for training to keep out."""
    return [name.text for name in names_from(None)]


def _filled(template: str, name: str, label: str, *, lower: bool) -> Document:
    before, _, after = template.partition(SLOT)
    if lower:
        before, name, after = before.lower(), name.lower(), after.lower()
    text, start, end = before + name + after, len(before), len(before) + len(name)
    # Spans are whole words, so a suffix that the template joins to the name belongs to it.
    if before[-1:].strip() or after[:1].strip():
        words = [word for word in locate(text, split_words(text)) if word[0] < end and start < word[1]]
        start, end = (words[0][0], words[-1][1]) if words else (start, end)
    return Document(text, [Entity(text[start:end], label, start, end)])
