import json
import subprocess
import sys
import unicodedata
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlner
from mlner.pairs import known_pairs, languages_folder
from mlner.tags import from_bio, to_bio

POST = "kal Virat Kohli Mumbai mein tha"
WORDS = st.sampled_from(
    ["Modi", "ne", "Chennai", "la", "#IPL2018", "विराट", "விஜய்", "😀", "...", "\u200c", "a", "\ud83d"]
)
POSTS = st.lists(WORDS | st.text(max_size=6), max_size=12).map(" ".join)


def found(document):
    return [(entity.text, entity.label) for entity in document.entities]


def python(code, *arguments, stdin=""):
    return subprocess.run(
        [sys.executable, *code, *arguments], input=stdin, capture_output=True, text=True, check=True
    )


@pytest.mark.parametrize(
    ("text", "language", "entities"),
    [
        (POST, "hi-en", [("Virat Kohli", "PER"), ("Mumbai", "LOC")]),
        ("दिल्ली में बारिश हो रही है।", "hi-en", [("दिल्ली", "LOC")]),
        ("naalaiku Vijay Madurai varaaru nu sonnanga", "ta-en", [("Vijay", "PER"), ("Madurai", "LOC")]),
        ("repu Hyderabad lo Jio signal undadu anta", "te-en", [("Hyderabad", "LOC"), ("Jio", "ORG")]),
        ("ನಾಳೆ ಮೈಸೂರಿಗೆ ಹೋಗ್ತಾ ಇದೀನಿ", "kn-en", [("ಮೈಸೂರಿಗೆ", "LOC")]),
        ("njan innale Kochiyil vechu Mohanlal ne kandu", "ml-en", [("Kochiyil", "LOC"), ("Mohanlal", "PER")]),
        ("kal ami Kolkata theke Siliguri jabo", "bn-en", [("Kolkata", "LOC"), ("Siliguri", "LOC")]),
        ("udya Sachin Punyala yenar aahe", "mr-en", [("Sachin", "PER"), ("Punyala", "LOC")]),
        ("Sundar Pichai said that Google is hiring", "en", [("Sundar Pichai", "PER"), ("Google", "ORG")]),
    ],
)
def test_auto_picks_the_pair_and_finds_the_names(text, language, entities):
    document = mlner.predict(text)
    assert (document.language, found(document)) == (language, entities)


def test_the_command_prints_only_its_result():
    result = python(["-m", "mlner", "predict"], stdin=POST + "\n")
    assert [entity["text"] for entity in json.loads(result.stdout)["entities"]] == ["Virat Kohli", "Mumbai"]
    assert result.stderr == "mlner: reading stdin as text.\n"


def test_prediction_loads_no_training_library_and_reports_to_no_one():
    code = "import mlner, os, sys; mlner.predict('Pune'); "
    code += "print(os.environ['ORT_DISABLE_TELEMETRY'], *sys.modules)"
    telemetry_off, *modules = python(["-c", code]).stdout.split()
    assert telemetry_off == "1"
    assert not {"tensorflow", "keras", "sklearn", "gensim", "onnx", "scipy", "matplotlib"} & set(modules)


def test_a_post_does_not_depend_on_its_neighbours():
    alone = mlner.predict("Tata ne bola")
    beside = list(mlner.predict(["haan bhai " * 30, "Tata ne bola", "#" + "Ab" * 20 + " ne bola"]))[1]
    assert alone.entities
    assert beside == alone


@given(st.lists(POSTS, max_size=6))
def test_any_batch_gives_each_post_its_own_result_with_true_offsets(posts):
    for post, document in zip(posts, mlner.predict(posts), strict=True):
        alone = mlner.predict(post)
        assert (document.text, document.language, found(document)) == (post, alone.language, found(alone))
        for entity, other in zip(document.entities, alone.entities, strict=True):
            assert post[entity.start : entity.end] == entity.text
            assert 0 <= entity.score <= 1
            assert entity.score == pytest.approx(other.score, abs=0.0011)


@pytest.mark.parametrize("post", ["കൊച്ചിയിൽ മോഹൻലാൽ വന്നു", "கோவையில் தோனி", "ಮೈಸೂರಿಗೆ ಹೋಗು", "Zoë Kravitz aayi"])
def test_composed_and_decomposed_letters_give_the_same_result(post):
    def result(form):
        document = mlner.predict(unicodedata.normalize(form, post))
        entities = [(unicodedata.normalize("NFC", item.text), item.score) for item in document.entities]
        return document.language, entities

    assert result("NFC")[1]
    assert result("NFC") == result("NFD")


def test_a_repeated_name_has_the_offsets_of_each_place():
    document = mlner.predict("🇮🇳 Kohli aaya, phir \u200c Kohli gaya")
    assert [(entity.start, entity.end) for entity in document.entities] == [(3, 8), (22, 27)]


def test_nothing_is_cut_from_a_long_post():
    assert found(mlner.predict("haan " * 2000 + "Sachin")) == [("Sachin", "PER")]


def test_empty_posts_keep_their_place():
    assert [document.text for document in mlner.predict(["Pune", "", "  "])] == ["Pune", "", "  "]


def test_tag_tokens():
    tagger = mlner.load("hi")
    assert tagger.tag_tokens([["Modi", "ji"], []]) == [["B-PER", "O"], []]
    with pytest.raises(mlner.InputError, match="token lists"):
        tagger.tag_tokens(["Modi", "ji"])


@given(st.lists(WORDS | st.text(max_size=5), max_size=10))
def test_any_tokens_get_well_formed_tags(words):
    (tags,) = mlner.load().tag_tokens([words])
    assert tags == to_bio(from_bio(tags), len(words))


def test_min_score_leaves_out_the_less_sure():
    posts = [document.text for document in mlner.read_corpus(languages_folder() / "ta-en/corpus/dev.jsonl")]
    every = [entity for document in mlner.predict(posts) for entity in document.entities]
    sure = [entity for document in mlner.predict(posts, min_score=0.9) for entity in document.entities]
    assert sure == [entity for entity in every if entity.score >= 0.9] != every
    with pytest.raises(mlner.InputError, match="0 to 1"):
        mlner.predict(POST, min_score=90)


def test_eight_threads_load_the_model_once_and_get_the_serial_results():
    code = """
import threading, mlner
from concurrent.futures import ThreadPoolExecutor
from mlner.pipeline import loading
loads, load_folder, together = [], loading._load_folder, threading.Barrier(8)
loading._load_folder = lambda folder: loads.append(folder.path.name) or load_folder(folder)
posts = [[f"kal Virat Kohli {thread}x{n} Mumbai mein tha" for n in range(50)] for thread in range(8)]
def tag(batch):
    together.wait()
    return list(mlner.predict(batch))
results = list(ThreadPoolExecutor(8).map(tag, posts))
print(results == [list(mlner.predict(batch)) for batch in posts], loads)
"""
    assert python(["-c", code]).stdout == "True ['hi-en']\n"


def test_a_document_shows_its_entities_and_its_text_stays_text():
    document = mlner.predict("<img src=x onerror=1> \x1b[2J " + POST)
    assert "[Virat Kohli PER] [Mumbai LOC]" in str(document)
    assert "\x1b[2J" not in document.highlighted()
    assert document._repr_html_().count("&lt;") == 1
    assert "<img" not in document._repr_html_()
    assert "<mark" in document._repr_html_()


def test_scores_on_the_written_dev_posts():
    scores = [
        mlner.evaluate(languages_folder() / pair / "corpus/dev.jsonl", model=pair).f1
        for pair in known_pairs()
    ]
    assert fmean(scores) >= 80


@pytest.mark.parametrize(("kind", "mean", "least"), [("topics", 82, 67), ("posts", 88.4, 84)])
def test_scores_on_the_real_dev_posts(data, kind, mean, least):
    report = mlner.evaluate(sorted(data.glob(f"{kind}/*.dev.jsonl")))
    scores = [score.f1 for score in report.per_file.values()]
    assert fmean(scores) >= mean
    assert min(scores) >= least
    assert report.calibration_error <= 0.04


def test_auto_names_the_language_of_real_posts(data):
    shares = [
        fmean(post.language == pair for post in mlner.predict(mlner.read_corpus(file)))
        for pair in known_pairs()
        for file in data.glob(f"topics/{pair}.dev.jsonl")
    ]
    assert fmean(shares) >= 0.88
    assert min(shares) >= 0.75


def test_dishes_are_no_names():
    assert found(mlner.predict("gobi manchurian order kiya tha")) == []


def test_names_that_no_list_has_are_found_for_every_community():
    assert min(mlner.audit().recall_by("group").values()) >= 65
