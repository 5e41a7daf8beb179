import json

from hypothesis import given
from hypothesis import strategies as st

import mlner
from mlner import Document, Entity
from mlner.cli import main
from mlner.tags import Span

TRAIN = "Asha\tB-PER\naayi\tO\n\nkal\tO\nPune\tI-LOC\n\nasha\tO\naayi\tO\n!!\tO\n\nGoa\tB-LOC\n"
DEV = "Jio\tB-ORG\n\nKal\tO\nPune\tB-LOC\n"


def suspects(documents):
    return [(item.text, item.label, item.usual) for item in mlner.check(documents).inconsistencies]


def test_counts_duplicates_overlap_and_broken_tags_have_their_lines(write, capsys):
    assert main(["check", write("train.conll", TRAIN), write("dev.conll", DEV), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["splits"]["train.conll"] == {"posts": 4, "tokens": 8, "per_type": {"LOC": 2, "PER": 1}}
    assert [(item["origin"], item["value"]) for item in result["broken"]] == [("train.conll:5", "'I-LOC'")]
    assert result["duplicates"] == [
        {"split": "train.conll", "posts": ["train.conll:1", "train.conll:7"], "labels_differ": True}
    ]
    assert result["overlaps"] == [
        {"first": "train.conll", "second": "dev.conll", "pairs": [["train.conll:4", "dev.conll:3"]]}
    ]


def test_a_span_inside_a_word_is_reported_once(write):
    write("posts.jsonl", '{"text": "Punekar aaye", "entities": [[0, 4, "LOC"]]}\n')
    assert [repair.origin for repair in mlner.check("posts.jsonl").broken] == [("posts.jsonl", 1)]
    (repair,) = mlner.check([Document("Punekar aaye", [Entity("Pune", "LOC", 0, 4)])]).broken
    assert "LOC span 0-4" in repair.value


def test_the_likeliest_mistake_comes_first(posts):
    often = [f"[Asha Rao PER] ne {word} kaha" for word in ("yeh", "woh", "sach", "kya", "kab")]
    documents = posts(
        "[Goa LOC] chalo", "Goa dekho", *often, "suno Asha Rao ko", "[Jio ORG] ka", "[Jio ORG] ki"
    )
    assert suspects(documents) == [("Asha Rao", "O", "PER"), ("Goa", "O", "LOC"), ("Goa", "LOC", "O")]


def test_a_rare_type_and_another_script_are_found(posts):
    documents = posts("[Pune LOC] chalo", "[Pune LOC] aao", "[Pune LOC] dekho", "[Pune ORG] mein", "पुणे में")
    assert suspects(documents) == [("Pune", "ORG", "LOC"), ("पुणे", "O", "LOC")]


def test_a_name_inside_a_longer_one_or_as_a_hashtag_is_no_inconsistency(posts):
    assert (
        suspects(posts("[Pune LOC] chalo", "[Pune LOC] aao", "[Pune Warriors ORG] jeete", "#Pune dekho"))
        == []
    )


def test_a_shortened_list_says_how_much_is_left_out(posts):
    documents = posts(*["ek <b>", "do", "teen"] * 2)
    report = mlner.check({"train": documents, "dev": posts("ek <b>")}, limit=1)
    assert "… and 2 more" in str(report)
    assert "Also in train: 1 post of dev (100.0%)" in str(report)
    assert "<b>" not in report._repr_html_()
    assert "… and" not in str(mlner.check(documents, limit=None))


@given(st.lists(st.lists(st.sampled_from(["Pune", "Goa", "Jio", "kal", "mein"]), min_size=1), min_size=1))
def test_consistent_labels_raise_no_suspicion(sentences):
    def spans(words):
        return [Span(place, place + 1, word[0]) for place, word in enumerate(words) if word.istitle()]

    assert suspects([Document.from_tokens(words, spans(words)) for words in sentences]) == []
