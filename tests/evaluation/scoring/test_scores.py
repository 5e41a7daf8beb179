import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from seqeval.metrics import classification_report
from seqeval.scheme import IOB2

import mlner
from mlner import Document, InputError
from mlner.evaluation.scoring.scores import Score, calibration_error, interval_95, resampled_f1
from mlner.tags import from_bio

pytestmark = pytest.mark.filterwarnings("ignore::mlner.DataWarning")

TAG = st.sampled_from(["O", "O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG"])
TAG_PAIRS = st.lists(st.lists(st.tuples(TAG, TAG), min_size=1, max_size=8), min_size=1, max_size=6)


def sides(sentences):
    return [[[pair[side] for pair in sentence] for sentence in sentences] for side in (0, 1)]


def documents(sentences, strict=True):
    return [Document.from_tokens(["w"] * len(tags), from_bio(tags, strict=strict)) for tags in sentences]


def assert_like_seqeval(report, gold, predicted):
    strict = {"mode": "strict", "scheme": IOB2} if report.mode == "strict" else {}
    expected = classification_report(gold, predicted, output_dict=True, zero_division=0, **strict)
    assert set(report.per_type) == {name for name in expected if "avg" not in name}
    for name, ours in [*report.per_type.items(), ("micro avg", report.overall)]:
        theirs = [100 * expected[name][measure] for measure in ("precision", "recall", "f1-score")]
        assert [ours.precision, ours.recall, ours.f1] == pytest.approx(theirs)
        assert ours.gold == expected[name]["support"]


@pytest.mark.parametrize("mode", ["strict", "conlleval"])
@given(TAG_PAIRS)
def test_scores_agree_with_seqeval_on_random_tags(mode, sentences):
    gold, predicted = sides(sentences)
    assume(any(map(from_bio, gold)))
    report = mlner.score(documents(gold, mode == "strict"), documents(predicted, mode == "strict"), mode=mode)
    assert_like_seqeval(report, gold, predicted)


@pytest.mark.parametrize("mode", ["strict", "conlleval"])
def test_a_submission_file_of_random_tags_agrees_with_seqeval(write, mode):
    random = np.random.default_rng(0)
    tags = ["O", "O", "B-PER", "I-PER", "B-LOC", "I-LOC"]
    gold = [post.tags() for post in documents(random.choice(tags, (300, 6)).tolist())]
    predicted = random.choice(tags, (300, 6)).tolist()
    write("gold.conll", "\n".join("".join(f"w\t{tag}\n" for tag in row) for row in gold))
    write("run.txt", "\n".join("".join(f"{tag}\n" for tag in row) for row in predicted))
    assert_like_seqeval(mlner.evaluate("gold.conll", submission="run.txt", mode=mode), gold, predicted)


@given(TAG_PAIRS)
def test_every_entity_is_right_or_in_one_mistake_and_in_one_confusion_cell(sentences):
    gold, predicted = map(documents, sides(sentences))
    assume(any(post.entities for post in gold))
    report = mlner.score(gold, predicted)
    overall = report.overall
    assert overall.correct + sum(len(mistake.gold) for mistake in report.mistakes) == overall.gold
    assert overall.correct + sum(len(mistake.predicted) for mistake in report.mistakes) == overall.predicted
    for label, score in report.per_type.items():
        assert sum(count for cell, count in report.confusion.items() if cell[0] == label) == score.gold
        assert sum(count for cell, count in report.confusion.items() if cell[1] == label) == score.predicted


def test_errors_by_kind(posts):
    gold = posts("[Asha PER] [Meena PER] [Pune LOC] mein [Jio ORG] aur [Amul ORG] kal [Goa LOC]")
    predicted = posts("[Asha Meena PER] [Pune ORG] mein Jio aur [Amul ORG] [kal PER] Goa")
    report = mlner.score(gold, predicted)
    assert report.errors == {"missed": 2, "spurious": 1, "boundary": 1, "type": 1}
    assert report.overall == Score(correct=1, predicted=4, gold=6)
    assert (report.precision, report.f1) == (25, 20)
    assert report.confusion["LOC", "ORG"] == 1
    assert report.confusion["PER", "(other span)"] == 2


def test_an_entity_predicted_twice_is_right_once(posts):
    gold, predicted = posts("[Pune LOC]"), posts("[Pune LOC]")
    predicted[0].entities *= 2
    assert mlner.score(gold, predicted).overall == Score(1, 2, 1)


def test_the_interval_is_that_of_drawing_posts_one_by_one():
    random = np.random.default_rng(1)
    correct = random.integers(0, 3, 200)
    counts = np.column_stack(
        [correct, correct + random.integers(0, 2, 200), correct + random.integers(0, 2, 200)]
    )
    sums = counts[random.integers(0, 200, (4000, 200))].sum(axis=1)
    expected = interval_95(200 * sums[:, 0] / (sums[:, 1] + sums[:, 2]))
    scores = [Score(*row) for row in counts.tolist()]
    assert interval_95(resampled_f1([scores], 0)[0]) == pytest.approx(expected, abs=0.4)
    assert (resampled_f1([scores], 3) == resampled_f1([scores], 3)).all()


def test_calibration_error_weighs_each_bin_by_its_size():
    scores, right = [0.95, 0.95, 1.0, 0.25], [True, False, True, True]
    assert calibration_error(scores, right) == pytest.approx((0.9 + 0.75) / 4)
    assert calibration_error([1.0, 1.0], [True, False]) is None


def test_paired_bootstrap_tells_a_real_lead_from_luck(posts):
    def report(found):
        marked = ["[Pune LOC]" if place in found else "Pune" for place in range(100)]
        return mlner.score(posts(*["[Pune LOC]"] * 100), posts(*marked), name=f"finds {len(found)}")

    ahead = mlner.compare(report(range(100)), report(range(60)))
    assert ahead.difference == 25
    assert 15 < ahead.interval[0] < 25 < ahead.interval[1] < 35
    assert ahead.p_value < 0.001
    assert "finds 100 is ahead" in str(ahead)
    assert mlner.compare(report(range(52)), report(range(50, 100))).p_value > 0.5
    assert mlner.compare(report(range(60)), report(range(60))).p_value == 1


def test_two_posts_cannot_prove_a_lead(posts):
    gold = posts("[Pune LOC]", "[Goa LOC]")
    assert mlner.compare(mlner.score(gold, gold), mlner.score(gold, posts("Pune", "Goa"))).p_value == 0.5


def test_only_the_same_posts_are_scored_or_paired(posts):
    one, two = posts("[Pune LOC]"), posts("[Pune LOC]", "[Goa LOC]")
    with pytest.raises(InputError, match="1 gold posts and 2 predicted"):
        mlner.score(one, two)
    with pytest.raises(InputError, match="the predicted text is 'Goa'"):
        mlner.score(one, two[1:])
    with pytest.raises(InputError, match="cannot be paired"):
        mlner.compare(mlner.score(one, one), mlner.score(two, two))
