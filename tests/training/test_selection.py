import json
import subprocess
import sys

import pytest

import mlner
from mlner.pairs import languages_folder

POSTS = [
    "sab theek hai",
    "Kal dekho x1 ko",
    "aaj x1 x2 x3 aaye",
    "AAJ x1 x2 x3 aaye!! https://t.co/a",
    "",
    "wo x4",
]


@pytest.fixture(autouse=True)
def doubts_words_with_x(tagger, monkeypatch):
    def uncertainty(sentences):
        return [[0.4 * word.startswith("x") for word in words] for words in sentences]

    monkeypatch.setattr(tagger, "uncertainty", uncertainty)


def test_unsure_and_varied_posts_come_first_with_no_duplicates(tagger):
    chosen = mlner.select(iter(POSTS), count=10, model=tagger)
    assert [post.text for post in chosen] == [POSTS[2], POSTS[5], POSTS[1], POSTS[0]]
    assert [entity.text for entity in chosen[2].entities] == ["Kal"]


def test_labelled_posts_are_left_out(tagger):
    chosen = mlner.select(POSTS, 1, model=tagger, exclude=[mlner.Document(POSTS[3])])
    assert [post.text for post in chosen] == [POSTS[1]]


def test_a_probably_missed_name_lowers_the_label_studio_score(cli, write):
    result = cli("select", write("posts.txt", "\n".join(POSTS)), "--count", "2")
    tasks = json.loads(result.out)
    assert [task["predictions"][0]["score"] for task in tasks] == [0.216, 0.6]
    assert "prediction_score" not in tasks[0]["data"]
    assert "Chose 2 of 5 posts" in result.err
    # The score also survives a file of another format.
    assert cli("select", "posts.txt", "-n", "2", "-o", "todo.jsonl").status == 0
    assert json.loads(cli("convert", "todo.jsonl", "--to", "label-studio").out) == tasks


def test_no_file_is_lost_and_bad_options_are_refused(cli, write):
    write("posts.txt", "wo x4\n")
    write("tasks.json", "mine")
    assert "--overwrite" in cli("select", "posts.txt", "-o", "tasks.json").err
    assert cli("select", "posts.txt", "-o", "posts.txt", "--overwrite").status == 2
    assert "--count 0 is invalid" in cli("select", "posts.txt", "--count", "0").err
    assert "not written" in cli("select", "--text", " ", "-o", "tasks.json", "--overwrite").err


def test_a_real_model_picks_its_errors():
    gold = [
        post
        for file in sorted(languages_folder().glob("*/corpus/dev.jsonl"))
        for post in mlner.read_corpus(file)
    ]
    by_text = {post.text: post for post in gold}
    chosen = [by_text[post.text] for post in mlner.select(list(by_text), len(gold) // 10)]
    assert len(mlner.evaluate(chosen).mistakes) > 2 * len(mlner.evaluate(gold).mistakes) / 10


def test_selection_needs_no_training_libraries():
    code = (
        "import sys; sys.modules.update(keras=None, tensorflow=None, sklearn=None); import mlner.cli; "
        "mlner.select(['Goa chalo']); sys.exit(mlner.cli.main(['select', '--text', 'Goa chalo']))"
    )
    assert json.loads(subprocess.check_output([sys.executable, "-c", code]))[0]["data"]["text"] == "Goa chalo"
