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
from mlner.evaluation.scoring.api import model_name
from mlner.evaluation.scoring.mistakes import unmatched
from mlner.formats.spans.character_spans import covering_words
from mlner.pairs import pair_name
from mlner.pipeline.loading import Model, load
from mlner.pipeline.tagger import AUTO
from mlner.tags import known_label


def audit(
    model: Model = AUTO,
    *,
    groups: Groups | None = None,
    templates: Templates | None = None,
    language: str | None = None,
    label: str = "PER",
) -> AuditReport:
    """Measure recall on groups of names, as an AuditReport: `audit("hi-en").recall_by("group")`.

    Each name goes into each template, cased and in lower case, and must get exactly a `label` span.
    `groups` maps groups to names, or is a CSV file with the columns name and group. `templates` are
    sentences with {name}, or a file of them; by default those of `language`, or else of the model's.
    Invalid groups or templates, or a label that the model lacks, raise InputError.
    """
    if language is not None and templates is not None:
        raise InputError("The language chooses built-in templates. Give either it or your own templates.")
    if language is not None and pair_name(language) not in (choices := template_pairs()):
        raise InputError(
            f"There are no templates for {language!r}. Use one of {', '.join(choices)}, or your own."
        )
    names, tagger = names_from(groups), load(model)
    own_label = known_label(label, tagger.labels, "The model")
    if templates is None:
        pairs = builtin_templates(language or tagger.language)
    else:
        pairs = dict.fromkeys(templates_from(templates), "")

    trials = []
    for template, casing in product(pairs, CASINGS):
        posts = [_filled(template, name.text, own_label, lower=casing == "lower") for name in names]
        for name, post, tagged in zip(names, posts, tagger.predict(posts), strict=True):
            found = not any(unmatched(post.entities, tagged.entities))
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
    start, end = covering_words(Document(text).token_offsets(), start, end) or (start, end)
    return Document(text, [Entity(text[start:end], label, start, end)])
