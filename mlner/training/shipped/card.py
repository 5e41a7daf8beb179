"""The card of a shipped model: what it learnt from, on what terms, and how well it does."""

import warnings
from collections.abc import Sequence

from mlner.errors import DataWarning
from mlner.evaluation.scoring.api import evaluate
from mlner.pairs import BASE, pair_settings
from mlner.pipeline.tagger import Tagger
from mlner.training.shipped.recipe import Recipe
from mlner.training.shipped.sources import SOURCES

_DEV_SETS = {"posts": "Real posts", "written": "Model-written posts on new topics"}
_SOURCES = """## Sources and terms

The base learns from every source, so all of them apply to every pair.
Names with a slash are GitHub repositories.

| Source | Used for | By | Licence as stated | From |
|---|---|---|---|---|
{rows}
The weights are offered under CC BY-SA 4.0, with credit to these sources. Where a source states GPL-3.0 or no
licence, only its bare text or names were used, never its labels. Judge whether that suits you;
`mlner rebuild --without SOURCE` builds the models without one.
"""
_LIMITS = """## Limits

- The dev labels, and most training labels, are model-labelled.
  Scores show agreement with them, not with people.
- Real Tamil, Kannada and Malayalam posts in the data are nearly all film comments, and few name an event or a
  product. A type with few dev entities has no reliable score.
- Spans are flat and made of whole words. A suffix joined to a name is inside its span.
  @mentions are never entities.
- Names that were not in training are found less often, most of all in lower case
  and when they are also common words.
- Real posts hold abuse and bias. A pair's word vocabulary holds normal forms of words from them.
"""


def shipped_card(tagger: Tagger, recipe: Recipe, pairs: Sequence[str]) -> str:
    train, held_back = recipe.examples_of(pairs)
    if tagger.language == BASE:
        about = "Every pair, and by default a user's model, starts from this. It holds the shared tables."
    else:
        name = pair_settings(tagger.language).get("name", tagger.language)
        about = f"{name} posts, in Latin or native script. Tuned from the base, and reads the base's tables."
    sections = [
        f"# mlner {tagger.language}\n\n{about}\n\nLabels: {', '.join(tagger.labels)}. "
        f"It was trained on {len(train):,} model-labelled sentences; "
        f"{len(held_back):,} more chose the epoch and scaled the scores. "
        "`mlner rebuild` writes this card.\n",
        "## Scores\n\nStrict entity scores on dev files that it was not trained on.\n",
        *(_scores(tagger, recipe, pairs, kind) for kind in _DEV_SETS),
        _sources(recipe),
        _LIMITS,
    ]
    return "\n".join(filter(None, sections))


def _scores(tagger: Tagger, recipe: Recipe, pairs: Sequence[str], kind: str) -> str:
    files = [file for pair in pairs if (file := recipe.data.path / kind / f"{pair}.dev.jsonl").exists()]
    if not files:
        return ""
    with warnings.catch_warnings():
        # The table shows which types a dev file lacks.
        warnings.simplefilter("ignore", DataWarning)
        report = evaluate(files, model=tagger)
    rows = [
        f"| {label} | {score.gold} | {score.precision:.1f} | {score.recall:.1f} | {score.f1:.1f} |\n"
        for label, score in (report.per_type | {"All": report.overall}).items()
    ]
    summary = "95% interval of F1: {:.1f} to {:.1f}.".format(*report.interval)
    if report.unseen_recall is not None:
        summary += f" Recall on names that are in no training sentence: {report.unseen_recall:.1f}."
    header = f"| {_DEV_SETS[kind]} | Entities | Precision | Recall | F1 |\n|---|---|---|---|---|\n"
    return f"{header}{''.join(rows)}\n{summary}\n"


def _sources(recipe: Recipe) -> str:
    rows = [
        f"| `{name}` | {source.use} | {source.authors} | {source.licence} | {source.home} |\n"
        for name, source in SOURCES.items()
        if name not in recipe.data.without
    ]
    return _SOURCES.format(rows="".join(rows))
