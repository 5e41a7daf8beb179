"""Nothing under `languages/` gives away a phone number, an e-mail address or a handle."""

import gzip
import json
import re

import numpy as np

import mlner
from mlner.model.network.word_forms import WordForms
from mlner.model.seen_names import read_seen_names
from mlner.names.identities import catalogue_label, identify
from mlner.pairs import BASE, known_pairs, languages_folder
from mlner_preprocessing import split_words

PHONE_NUMBER = re.compile(r"(?<![\w.])(?:\+?91[ -]?|0)?[6-9]\d{4}[ -]?\d{5}(?!\w)")
ADDRESS = re.compile(r"\w@[\w-]+\.[a-z]{2}")
HANDLE = re.compile(r"[@＠]\w")
# Among thousands of secrets, a few have the form of some other name, or meet a 32-bit hash by chance.
CHANCE_MATCHES = 20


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


def test_no_model_has_one_from_the_real_posts_as_a_normal_form_or_a_hash(data):
    """A normal form has no `@`, so only those with a digit can be told from names and words."""
    chunks = set()
    for file in (
        file for part in ("posts", "topics", "unlabelled") for file in (data / part).glob("*.jsonl*")
    ):
        with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8") as lines:
            chunks.update(chunk for line in lines for chunk in json.loads(line)["text"].split())
    words = {word for chunk in chunks if re.search(r"\d", chunk) for word in split_words(chunk)}
    secrets = [w for w in words if PHONE_NUMBER.fullmatch(w) or (HANDLE.match(w) and re.search(r"\d", w))]
    others = list(words - set(secrets))
    # The handle of a channel or a party has the form of its name, which a model should know.
    identities = identify([(secret, "ORG") for secret in secrets])
    secrets = [w for w, (_, key) in zip(secrets, identities, strict=True) if not catalogue_label(key)]
    assert len(secrets) > 100
    sound = mlner.load(BASE).model.featurizer.sound
    ordinary, keys = set(WordForms.of(others, sound).keys), WordForms.of(secrets, sound).keys
    own = [secret for secret, key in zip(secrets, keys, strict=True) if key not in ordinary and len(key) > 5]
    for name in (BASE, *known_pairs()):
        tagger = mlner.load(name)
        featurizer, seen = tagger.model.featurizer, read_seen_names(tagger.folders)
        forms, tables = WordForms.of(own, featurizer.sound), featurizer.tables.pretrained
        listed = set(featurizer.word_entries(forms)) & set(featurizer.words.entries)
        hashed = np.isin(forms.key_hashes, np.concatenate([tables.vector_keys, tables.name_keys]))
        assert len(listed) + hashed.sum() + sum(secret in seen for secret in own) <= CHANCE_MATCHES, name


def test_posts_that_were_written_after_real_ones_keep_no_handle():
    for file, text in files("rendered.jsonl").items():
        assert set(re.findall(r"@\w+", text, re.ASCII)) <= {"@USER"}, file
