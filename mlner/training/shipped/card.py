"""The card of a shipped model: what it learnt from, on what terms, and how well it does."""

import warnings

from mlner.errors import DataWarning
from mlner.evaluation.scoring.api import evaluate
from mlner.output.templating import render
from mlner.pairs import BASE, pair_settings
from mlner.pipeline.tagger import Tagger
from mlner.training.shipped.sources import read_sources
from mlner.training.shipped.training_data import TrainingData

_DEV_SETS = {"topics": "Real posts on other topics", "posts": "Real film comments and tweets"}


def shipped_card(tagger: Tagger, data: TrainingData) -> str:
    pairs = data.pairs if tagger.language == BASE else [tagger.language]
    reports = {}
    for kind, title in _DEV_SETS.items():
        files = [file for pair in pairs if (file := data.folder.path / kind / f"{pair}.dev.jsonl").exists()]
        if files:
            with warnings.catch_warnings():
                # The table shows which types a dev file lacks.
                warnings.simplefilter("ignore", DataWarning)
                reports[title] = evaluate(files, model=tagger)
    parts = {"real": data.real, "written": data.written, "wiki": data.wiki, "held_back": data.held_back}
    return render(
        "shipped_card.md",
        tagger=tagger,
        name=pair_settings(tagger.language).get("name"),
        counts={part: sum(item.language in pairs for item in examples) for part, examples in parts.items()},
        reports=reports,
        sources=[row for row in read_sources() if row["source"] not in data.folder.without],
    )
