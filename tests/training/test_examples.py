from random import Random

from hypothesis import given
from hypothesis import strategies as st

import mlner
from mlner.evaluation.audit.api import builtin_names
from mlner.evaluation.duplicates import duplicate_key
from mlner.pairs import languages_folder
from mlner.tags import Span
from mlner.training.augmentation import Augmenter
from mlner.training.examples import Example, examples_from, split_off
from mlner.training.shipped.data_folder import DataFolder
from mlner.training.shipped.training_data import TrainingData
from mlner_preprocessing import NAME_NORMALIZER

TAMIL = examples_from(mlner.read_corpus(languages_folder() / "ta-en/corpus/train.jsonl")[:300], "ta-en")


@given(st.integers(0, 1000))
def test_no_copy_of_a_sentence_crosses_the_split(seed):
    copies = [Example(["RT", "@someone", *map(str.upper, item.words), "!"], []) for item in TAMIL[:20]]
    train, dev = split_off(TAMIL[:40] + copies, 0.3, seed)
    assert len(train) + len(dev) == 60
    assert any(example.spans for example in dev)
    assert not {duplicate_key(example.words) for example in train} & {
        duplicate_key(example.words) for example in dev
    }


@given(st.integers(0, 1000))
def test_changed_copies_keep_well_formed_spans(seed):
    for copy in Augmenter(TAMIL, chat=True).copies(TAMIL, 20, Random(seed)):
        edges = [edge for span in copy.spans for edge in span[:2]]
        assert edges == sorted(edges)
        assert all(start < end <= len(copy.words) for start, end, _ in copy.spans)
        assert all(copy.words)


def test_a_template_is_filled_with_listed_names_in_chat_spellings():
    template = Example(["nethu", "Ravi", "vandhan"], [Span(1, 2, "PER")], "ta-en")
    augmenter = Augmenter([], chat=True)
    augmenter.add_names("PER", [("Asha", "Menon")])
    names = {
        " ".join(copy.words[slice(*copy.spans[0][:2])])
        for copy in augmenter.copies([template], 2000, Random(0))
    }
    assert {"Asha Menon", "asha menon", "Asha Menonku", "Asha Mnon", "Asha Menonnn"} <= names


def test_the_shipped_models_never_see_a_held_out_sentence_or_an_audit_name(data):
    # Every pair is read in the same way, and all of them take minutes.
    training = TrainingData(DataFolder(data), ["kn-en"], builtin_names())
    examples = training.labelled + training.corpora + training.unlabelled
    seen = {duplicate_key(example.words) for example in examples}
    for file in [
        *data.glob("*/*.dev.jsonl"),
        *data.glob("benchmarks/*/dev.conll"),
        *data.glob("benchmarks/*/*test.*"),
    ]:
        assert not seen & {duplicate_key(document.words()) for document in mlner.read_corpus(file)}, file
    names = [
        "".join(item.words[start:end])
        for item in examples
        for start, end, label in item.spans
        if label == "PER"
    ]
    names += ["".join(name) for listed in training.name_lists for name in listed.names]
    assert not set(NAME_NORMALIZER.many(names)) & set(NAME_NORMALIZER.many(builtin_names()))


def test_a_labelled_handle_is_swapped_for_one_made_of_a_name_of_its_type():
    examples = [
        Example(["@Xq7zt", "bola"], [Span(0, 1, "PER")]),
        Example(["Virat", "Kohli", "RCB"], [Span(0, 2, "PER"), Span(2, 3, "ORG")]),
    ]
    copies = Augmenter(examples).copies(examples[:1], 50, Random(0))
    assert {copy.words[0].lower() for copy in copies} == {"@xq7zt", "@viratkohli"}
