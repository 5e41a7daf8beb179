"""`mlner.train`."""

import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mlner.document import label_counts, renamed
from mlner.errors import InputError, ModelError, check_minimum, choose, needs_extra, option
from mlner.files import expanded
from mlner.formats.corpus import Source, read_corpus
from mlner.model.architecture import Architecture
from mlner.model.crf.runtime import FOREST, WEIGHTS
from mlner.model.folder import TABLES, check_output, write_folder
from mlner.model.language_id import PROFILE, make_profile
from mlner.model.network.runtime import DECODER, ENCODER, VOCABULARIES, member_file
from mlner.model.seen_names import SEEN_NAMES
from mlner.output.templating import render
from mlner.pairs import BASE, pair_name
from mlner.pipeline.loading import Model, load, shipped_pairs
from mlner.pipeline.tagger import Tagger
from mlner.tags import match_label
from mlner.training.checkpoint import remove_checkpoints
from mlner.training.dev_notes import dev_notes
from mlner.training.examples import Example, examples_from, pack_seen_names, split_off, without_personal_data
from mlner.training.history import Fitted, History, Run
from mlner.training.job import Job
from mlner.training.presets import NETWORK_PRESETS, PRESETS, Settings

_AS_THE_PRESET = "preset"
_CRF_SETTINGS = {"seed", "dev_share"}
logger = logging.getLogger(__name__)


def train(
    data: Source,
    *,
    language: str,
    output: str | os.PathLike[str],
    dev: Source | None = None,
    preset: str = "default",
    start: Model | None = _AS_THE_PRESET,
    keep_types: bool = False,
    ensemble: int = 1,
    callbacks: Iterable[Any] | None = None,
    overwrite: bool = False,
    progress: bool = True,
    **changes: Any,
) -> Run:
    """Train a model and save it in `output`: `train("train.conll", language="hi-en", output="my-model")`.

    Returns a Run, with the tagger and its history. Raises InputError for invalid data or settings, or an
    `output` in use without `overwrite`, and MissingExtraError without mlner[train].

    Args:
        data, dev: Anything that `read_corpus` takes. Without `dev`, a share of the data is held out.
        preset: One of `PRESETS`.
        start: The model to start from, or None. The default preset starts from the shipped base, or with
            `keep_types` from the model of `language`.
        keep_types: Keep the starting model's types beside yours, though your posts do not label them.
        ensemble: How many networks to train, each with its own seed, and save as one model.
        callbacks: Keras callbacks. An epoch's logs are `loss`, `val_loss` and `val_f1`.
        changes: Any field of `Settings` or `Architecture`, such as `seed` or `epochs`.
    """
    preset = choose("preset", preset, PRESETS)
    output, language, callbacks = expanded(output), pair_name(language), list(callbacks or ())
    check_output(output, overwrite=overwrite, names=_file_names(preset, ensemble))
    check_minimum("ensemble", ensemble, 1)
    settings = NETWORK_PRESETS.get(preset, Settings()).changed(**changes)
    if preset == "crf":
        _check_crf_options({**changes, "ensemble": ensemble > 1 or None, "callbacks": callbacks or None})
    default_start = language if keep_types and language in shipped_pairs() else BASE
    tagger = _starting_model(start, default_start, preset, settings, changes)
    if tagger is None and keep_types:
        raise InputError(
            f"{option('keep_types', True)} needs a starting model, and this run starts from random weights. "
            f"Leave it out, or use the default preset and {option('start')} with no switches."
        )
    if tagger is None and "pretrained" not in changes:
        settings = settings.changed(pretrained=False)

    examples, held_out = _read_examples(data, dev, language, settings)
    notes = dev_notes(examples, held_out)
    # No file is made from the dev posts, so they are scored as they are.
    examples = without_personal_data(examples)
    job = Job(examples, held_out, _labels(examples, held_out, dev_given=dev is not None), settings, tagger)
    with needs_extra("train", "Training"):
        if preset == "crf":
            from mlner.training.crf.fitting import fit_crf
        else:
            from mlner.training.network.fitting import fit_networks
    if preset == "crf":
        stored, files, history = fit_crf(examples, held_out, job.labels, language, seed=settings.seed)
        fitted = Fitted(stored, files, history.best_f1, [history])
    else:
        job = job.with_rehearsal(keep_types=keep_types, chosen=changes)
        fitted = fit_networks(job, ensemble, output, callbacks=callbacks, progress=progress)

    # The folder may have been filled while this run went on.
    check_output(output, overwrite=overwrite)
    _save(output, job, fitted, preset, notes)
    for note in notes:
        logger.warning(note, extra={"is_dev_note": True})
    return Run(load(output), fitted.histories, output, fitted.dev_f1, notes)


def _file_names(preset: str, members: int) -> list[str]:
    """The files that the run may write, so that a user's file of such a name is found before training."""
    shared = [VOCABULARIES, PROFILE, SEEN_NAMES]
    if preset == "crf":
        return [*shared, WEIGHTS, FOREST]
    return shared + [
        member_file(name, member) for name in (ENCODER, DECODER, TABLES) for member in range(members)
    ]


def _check_crf_options(options: dict[str, Any]) -> None:
    if unused := sorted(name for name in set(options) - _CRF_SETTINGS if options[name] is not None):
        raise InputError(f"The crf preset has no setting {unused[0]!r}. Leave it out.")


def _starting_model(
    start: Model | None, default: str, preset: str, settings: Settings, changes: dict[str, Any]
) -> Tagger | None:
    if start is None or start == "none" or (start == _AS_THE_PRESET and preset != "default"):
        return None
    tagger = load(default if start == _AS_THE_PRESET else start)
    if len(tagger.folders) != 1 or tagger.folders[0].settings["kind"] != "network":
        raise ModelError(
            f"Training cannot start from {tagger.source}. Name base, a pair, one network's folder, or none."
        )
    # Another shape of network cannot take the model's weights.
    shape, asked = (
        asdict(Architecture(**tagger.folders[0].settings["architecture"])),
        asdict(settings.architecture),
    )
    switched = changes.keys() & shape.keys() if "architecture" not in changes else shape.keys()
    differing = sorted(name for name in switched if asked[name] != shape[name])
    if preset == "default" and not differing:
        return tagger
    if start == _AS_THE_PRESET:
        logger.warning(
            "This run starts from random weights, as the shipped models differ in %s.", ", ".join(differing)
        )
        return None
    raise InputError(f"A starting model keeps its shape. Drop {option('start')}, or the preset and switches.")


def _read_examples(
    data: Source, dev: Source | None, language: str, settings: Settings
) -> tuple[list[Example], list[Example]]:
    examples = examples_from(read_corpus(data), language)
    if not any(example.spans for example in examples):
        raise InputError("The training data has no entities. Check that its tags are in the last column.")
    if dev is None:
        return split_off(examples, settings.dev_share, settings.seed)
    known, dev_posts = {span.label for example in examples for span in example.spans}, read_corpus(dev)
    spellings = {label: match_label(label, known) or label for label in label_counts(dev_posts)}
    return examples, examples_from(renamed(dev_posts, spellings), language)


def _save(output: Path, job: Job, fitted: Fitted, preset: str, notes: list[str]) -> None:
    files = fitted.files | {
        PROFILE: make_profile(word for example in job.train for word in example.words),
        SEEN_NAMES: pack_seen_names(job.train),
    }
    card = render(
        "model_card.md",
        language=job.train[0].language,
        labels=job.labels,
        start=job.start and Path(job.start.source).name,
        train_size=len(job.train),
        dev_size=len(job.dev),
        f1=fitted.dev_f1,
        members=len(fitted.histories),
        rehearsed=job.rehearsal is not None,
        notes=notes,
    )
    write_folder(
        output,
        fitted.settings | {"training": _record(preset, job.settings, fitted.histories[0])},
        files,
        card,
    )
    remove_checkpoints(output)


def _labels(examples: Sequence[Example], held_out: Sequence[Example], *, dev_given: bool) -> list[str]:
    in_train, in_dev = (
        {span.label for example in part for span in example.spans} for part in (examples, held_out)
    )
    if dev_given and not in_train & in_dev:
        raise InputError(
            f"The dev data has none of the training labels ({', '.join(sorted(in_train))}). "
            "Give a dev file with the same labels, or leave it out."
        )
    return sorted(in_train | in_dev)


def _record(preset: str, settings: Settings, history: History) -> dict[str, Any]:
    used = settings.to_dict()
    if preset == "crf":
        used = {name: used[name] for name in sorted(_CRF_SETTINGS)}
    return {"preset": preset, **used, "history": asdict(history)}
