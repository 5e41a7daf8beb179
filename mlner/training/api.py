"""`mlner.train`."""

import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mlner.document import label_counts, renamed
from mlner.errors import InputError, choose, needs_extra, option
from mlner.formats.corpus import Source, read_corpus
from mlner.model.folder import check_output, write_folder
from mlner.model.language_id import PROFILE, make_profile
from mlner.model.seen_names import SEEN_NAMES
from mlner.output.templating import render
from mlner.pairs import BASE, pair_name
from mlner.pipeline.loading import Model, load
from mlner.tags import match_label
from mlner.training.examples import Example, examples_from, pack_seen_names, split_off
from mlner.training.history import History, Run
from mlner.training.presets import NETWORK_PRESETS, PRESETS, Settings

_AS_THE_PRESET = "preset"
_CRF_SETTINGS = {"seed", "dev_share"}


def train(
    data: Source,
    *,
    language: str,
    output: str | os.PathLike[str],
    dev: Source | None = None,
    preset: str = "default",
    start: Model | None = _AS_THE_PRESET,
    overwrite: bool = False,
    progress: bool = True,
    **changes: Any,
) -> Run:
    """Train a model and save it in `output`: `train("train.conll", language="hi-en", output="my-model")`.

    `data` and `dev` are labelled files or Documents; without `dev`, a share of the data is held out.
    `preset` is one of `PRESETS`. `start` is the model to start from, or None; the default preset starts from
    the shipped base. Any field of `Settings` or `Architecture`, such as `seed` or `epochs`, is a keyword.
    Returns a Run, with the tagger and its history. Raises InputError for invalid data or settings, or an
    `output` in use without `overwrite`, and MissingExtraError without mlner[train].
    """
    preset = choose("preset", preset, PRESETS)
    output, language = Path(output).expanduser(), pair_name(language)
    check_output(output, overwrite=overwrite)
    settings = NETWORK_PRESETS.get(preset, Settings()).changed(**changes)
    start = _starting_model(start, preset, settings, changes)
    if start is None and "pretrained" not in changes:
        settings = settings.changed(pretrained=False)

    examples = examples_from(read_corpus(data), language)
    if not any(example.spans for example in examples):
        raise InputError("The training data has no entities. Check that its tags are in the last column.")
    if dev is None:
        examples, held_out = split_off(examples, settings.dev_share, settings.seed)
    else:
        known, dev_posts = {span.label for example in examples for span in example.spans}, read_corpus(dev)
        spellings = {label: match_label(label, known) or label for label in label_counts(dev_posts)}
        held_out = examples_from(renamed(dev_posts, spellings), language)
    labels = _labels(examples, held_out, dev_given=dev is not None)

    with needs_extra("train", "Training"):
        if preset == "crf":
            from mlner.training.crf.fitting import fit_crf
        else:
            from mlner.training.network.fitting import fit_network
    checkpoint = None
    if preset == "crf":
        stored, files, history = fit_crf(examples, held_out, labels, language, seed=settings.seed)
    else:
        network, history, checkpoint = fit_network(
            examples, held_out, labels, settings, start, output, progress=progress
        )
        stored, files = network.settings(), network.files()

    # The folder may have been filled while this run went on.
    check_output(output, overwrite=overwrite)
    files[PROFILE] = make_profile(word for example in examples for word in example.words)
    files[SEEN_NAMES] = pack_seen_names(examples)
    start_name = start and Path(load(start).source).name
    facts = {"train_size": len(examples), "dev_size": len(held_out), "f1": history.best_f1}
    card = render("model_card.md", language=language, labels=labels, start=start_name, **facts)
    write_folder(output, stored | {"training": _record(preset, settings, history)}, files, card)
    if checkpoint:
        checkpoint.remove()
    return Run(load(output), history, output)


def _starting_model(
    start: Model | None, preset: str, settings: Settings, changes: dict[str, Any]
) -> Model | None:
    if preset == "crf" and (unused := sorted(set(changes) - _CRF_SETTINGS)):
        raise InputError(f"The crf preset has no setting {unused[0]!r}. Leave it out.")
    # Another shape of network cannot take the base's weights.
    own_shape = preset != "default" or settings.architecture != Settings().architecture
    if start == _AS_THE_PRESET:
        return None if own_shape else BASE
    if start is None or start == "none":
        return None
    if own_shape:
        raise InputError(
            f"A starting model keeps its shape. Drop {option('start')}, or the preset and switches."
        )
    return load(start)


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
