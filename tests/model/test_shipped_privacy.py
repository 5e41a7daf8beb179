"""Nothing under `languages/` gives away a phone number, an e-mail address or a handle."""

import gzip
import json
import re

import numpy as np

import mlner
from mlner.model.network.word_forms import WordForms
from mlner.model.seen_names import read_seen_names
from mlner.pairs import BASE, known_pairs, languages_folder
from mlner.training.privacy import is_personal_word
from mlner_preprocessing import split_words

PHONE_NUMBER = re.compile(r"(?<![\w.])(?:\+?91[ -]?|0)?[6-9]\d{4}[ -]?\d{5}(?!\w)")
ADDRESS = re.compile(r"\w@[\w-]+\.[a-z]{2}")
HANDLE = re.compile(r"[@＠]\w")
# Five digits, since names have years and model numbers.
NUMBERED = re.compile(r"\d{5}")
# Some 20,000 secrets meet a list of 170,000 32-bit hashes 0.8 times by chance, and over 4 times 1 in 700.
CHANCE_MATCHES = 4


def files(*patterns):
    found = [file for pattern in patterns for file in languages_folder().rglob(pattern)]
    assert found
    return {file: file.read_text(encoding="utf-8") for file in found}


def test_no_vocabulary_or_name_list_has_one():
    for file, text in files("vocabularies.json", "*.tsv").items():
        plain = json.dumps(json.loads(text), ensure_ascii=False) if file.suffix == ".json" else text
        assert not PHONE_NUMBER.findall(plain) + HANDLE.findall(plain), file


def test_no_card_setting_or_corpus_has_a_phone_number_or_an_address():
    """Model-written posts may have handles."""
    for file, text in files("*.md", "*.toml", "*.jsonl").items():
        if not file.name.endswith("labels.jsonl"):
            assert not PHONE_NUMBER.findall(text) + ADDRESS.findall(text), file


def words_in(files):
    chunks = set()
    for file in files:
        with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8") as lines:
            for line in lines:
                chunks.update((json.loads(line).get("text", "") if ".jsonl" in file.name else line).split())
    return {word for chunk in chunks for word in split_words(chunk)}


def test_a_model_has_a_whole_handle_or_number_of_the_real_posts_only_as_another_word_of_its_form(data):
    """A normal form has no `@`, so `@modi` cannot be told from `Modi`."""
    words = words_in(
        file for part in ("posts", "topics", "unlabelled") for file in (data / part).glob("*.jsonl*")
    )
    secrets = sorted(word for word in words if HANDLE.match(word) or PHONE_NUMBER.fullmatch(word))
    words |= words_in([*data.glob("wiki/*.jsonl"), *data.glob("transliteration/*.sentences.tsv.gz")])
    words |= words_in(languages_folder().glob("*/corpus/*.jsonl"))
    base = mlner.load(BASE)
    sound, tables = base.model.featurizer.sound, base.model.featurizer.tables.pretrained
    forms = WordForms.of(secrets, sound)
    plain = WordForms.of([word for word in words if not is_personal_word(word)], sound)

    own = np.setdiff1d(forms.key_hashes, plain.key_hashes)
    assert len(own) > 10_000
    assert np.isin(own, tables.vector_keys).sum() <= CHANCE_MATCHES
    # The other hashes are of names of several words, which a handle may spell, unless it is numbered.
    numbered = [secret for secret in secrets if NUMBERED.search(secret)]
    assert len(numbered) > 500
    assert np.isin(WordForms.of(numbered, sound).key_hashes, tables.name_keys).sum() <= CHANCE_MATCHES
    assert sum(map(read_seen_names(base.folders).__contains__, numbered)) <= CHANCE_MATCHES
    for pair in known_pairs():
        featurizer = mlner.load(pair).model.featurizer
        assert set(featurizer.words.entries) <= set(featurizer.word_entries(plain)), pair


def test_posts_that_were_written_after_real_ones_keep_no_handle():
    for file, text in files("rendered.jsonl").items():
        assert set(re.findall(r"@\w+", text, re.ASCII)) <= {"@USER"}, file
