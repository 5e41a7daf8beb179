"""Nothing under `languages/` gives away a phone number, an e-mail address or a handle."""

import json
import re

from mlner.pairs import languages_folder

PHONE_NUMBER = re.compile(r"(?<![\w.])(?:\+?91[ -]?|0)?[6-9]\d{4}[ -]?\d{5}(?!\w)")
ADDRESS = re.compile(r"\w@[\w-]+\.[a-z]{2}")
HANDLE = re.compile(r"[@＠]\w")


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
