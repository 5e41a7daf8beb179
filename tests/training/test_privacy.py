import json
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlner
from mlner import Document
from mlner.tags import Span
from mlner.training.presets import PRESETS
from mlner.training.privacy import masked
from mlner_preprocessing import NAME_NORMALIZER, SOUND_NORMALIZER, kind_of, split_words

# Each as a corpus may split it, beside another of the same shape.
SECRETS = [
    ("9000012345", "8123498760"),
    ("+ 91 - 90000 12345", "+ 44 - 81234 98760"),
    ("90 00 01 23 45", "81 23 49 87 60"),
    ("9 0 0 0 0 1 2 3 4 5", "8 1 2 3 4 9 8 7 6 0"),
    ("( 020 ) 2345 - 6789", "( 044 ) 9871 - 2340"),
    ("90000 / 12345", "81234 / 98760"),
    ("९००००१२३४५", "८१२३४९८७६०"),
    ("௯௦௦௦௦ ௧௨௩௪௫", "௮௧௨௩௪ ௯௮௭௬௦"),
    ("⑨⓪⓪①②③④⑤", "⑧①②③④⑨⑧⑦"),
    (" ".join(f"{n}\ufe0f\u20e3" for n in "9001234"), " ".join(f"{n}\ufe0f\u20e3" for n in "8129876")),
    ("call9000012345", "call8123498760"),
    ("zorvinder@example.com", "kalpeshni@letters.org"),
    ("zorvi . t @ example . com", "kalpe . n @ letters . org"),
    ("zorvinder @example . com", "kalpeshni @letters . org"),
    ("zorvi@okaxis", "kalpe@okhdfc"),
    ("@zorvi_private", "@kalpe_secrets"),
    ("@ Zorvi _ t", "@ Kalpe _ n"),
    ("＠zorvi . private", "＠kalpe . secrets"),
    ("@ज़ोरवी", "@कल्पेश"),
    ("https://example.com/zorvi", "https://letters.org/kalpe"),
    ("wa.me/919000012345", "wa.me/448123498760"),
    ("@Zorvi - Tan - x7k", "@Kalpe - Nim - b2c"),
    ("@zorvi . _ . Tan", "@kalpe . _ . Nim"),
    ("@ @ zorvi", "@ @ kalpe"),
    ("u / zorvi _ tan", "u / kalpe _ nim"),
    ("zorvi __ t _ @ example . com", "kalpe __ n _ @ letters . org"),
    ("zorvi . t @ Paytm", "kalpe . n @ Yahoo"),
    ("zorvi[at]example[dot]com", "kalpe[at]example[dot]com"),
    ("zorvi . t ( at ) example . com", "kalpe . n ( at ) example . com"),
    ("zorvi at gmail dot com", "kalpe at gmail dot com"),
    ("T.ME/ZORVI", "T.ME/KALPE"),
    ("WWW . ZORVI . COM", "WWW . KALPE . ORG"),
    ("https : / / example . com / zorvi", "https : / / letters . org / kalpe"),
]


@pytest.mark.parametrize(("one", "other"), SECRETS)
def test_what_is_left_of_a_secret_is_its_shape(one, other):
    first, second = (masked(f"Ravi ko {secret} pe bolo".split(), seed=0) for secret in (one, other))
    assert first == second
    assert first[:2] + first[-2:] == ["Ravi", "ko", "pe", "bolo"]


@pytest.mark.parametrize(
    "text",
    [
        "IPL 2024 mein 250 run",
        "15/08/2024 ko 10:30",
        "₹1,50,00,000",
        "Amazon.in #T20",
        "CEO at Yahoo. BJP/Congress u/s 144",
    ],
)
def test_other_words_and_numbers_are_left_alone(text):
    assert masked(split_words(text), seed=0) == split_words(text)


@pytest.mark.parametrize("text", ["Ravi @Paytm Pune", "Ravi https://t.co/a - Pune", "Ravi @a ... Pune"])
def test_the_names_beside_a_handle_or_a_link_are_left_alone(text):
    first, *_, last = masked(split_words(text), seed=0)
    assert (first, last) == ("Ravi", "Pune")


@pytest.mark.parametrize(
    "word", ["@Zorvi_9", "a.b@example.com", "https://t.co/Ab1", "9000012345", "९००००१२३४५"]
)
def test_a_masked_token_is_still_of_its_kind(word):
    (stand_in,) = masked([word], seed=0)
    assert stand_in != word and kind_of(stand_in) is kind_of(word)


@given(st.lists(st.text("aZ9९@＠._-/ \n\ud83d", max_size=12), max_size=12))
def test_masking_keeps_every_token_in_its_place(words):
    assert list(map(len, masked(words, seed=0))) == list(map(len, words))


@pytest.mark.parametrize("preset", PRESETS)
def test_no_file_of_a_model_depends_on_a_phone_number_address_or_handle(preset, inputs, tmp_path):
    """Two corpora that differ only in them give the same bytes, so no form, hash or weight holds one."""
    private = (inputs / "private.conll").read_text(encoding="utf-8")
    other = private
    for one, another in SECRETS:
        other = other.replace(f"\n{one}\t", f"\n{another}\t")
    assert other != private
    folders = []
    for side, text in enumerate((private, other)):
        (tmp_path / "train.conll").write_text(text, encoding="utf-8")
        posts = mlner.read_corpus(tmp_path / "train.conll")
        for secret in (pair[side].split() for pair in SECRETS):
            labelled = Document.from_tokens(["yeh", *secret, "hai"], [Span(1, 1 + len(secret), "PER")])
            posts += [labelled, labelled]
        options = {"language": "hi-en", "preset": preset, "progress": False}
        if preset != "crf":
            options["epochs"] = 1
        run = mlner.train(
            posts[-30 - 2 * len(SECRETS) :], dev=posts[:10], output=tmp_path / str(side), **options
        )
        folders.append({file.name: file.read_bytes() for file in run.output.iterdir()})
    assert [name for name in folders[0] if folders[0][name] != folders[1][name]] == []

    vocabularies = json.dumps(json.loads(folders[0]["vocabularies.json"]), ensure_ascii=False)
    secrets = ["9000012345", "zorvinder@example.com", "@zorvi_private"]
    for form in chain(secrets, NAME_NORMALIZER.many(secrets), SOUND_NORMALIZER.many(secrets)):
        assert form not in vocabularies
    assert b"What the folder retains" in folders[0]["MODEL_CARD.md"]
