"""Each pair's spelling rules: learnt from the Dakshina training lexicon, and kept in its `language.toml`."""

import json
import re
import textwrap
from collections import Counter

from mlner.pairs import SETTINGS_FILE, languages_folder, pair_settings
from mlner.training.shipped.data_folder import DataFolder
from mlner.training.shipped.spelling_rules import learn_rules
from mlner_preprocessing import NAME_NORMALIZER, Normalizer

_COMMON_WORDS = 2000
_COLLISION_COST = 3.5
_HEADING = (
    "# Learnt by `mlner rebuild`. Each rule rewrites the romanised word in turn; < and > are its edges.\n"
)
_SECTION = re.compile(rf"\n*{re.escape(_HEADING)}\[normalizer\]\nrules = \[\n.*?\n\]\n", re.DOTALL)


def learn_normalizer(data: DataFolder, pair: str) -> Normalizer:
    lexicon = data.lexicon(pair)
    # Runs of neighbours, because it is a word's own inflections that most often come to share its key.
    natives = sorted({native for native, _ in lexicon})
    sample = {native for index, native in enumerate(natives) if index // 50 % 4 == 0}
    counts = Counter(
        word for words in data.aligned_sentences(pair) for word, _ in words if not word.isascii()
    )
    chat = [
        (word, typed)
        for word, all_typed in pair_settings(pair).get("spellings", {}).items()
        for typed in all_typed
    ]
    common = [word for word, _ in counts.most_common(_COMMON_WORDS)]
    pairs = [entry for entry in lexicon if entry[0] in sample]
    return Normalizer(learn_rules(pairs, chat, common, NAME_NORMALIZER, collision_cost=_COLLISION_COST))


def settings_with(pair: str, normalizer: Normalizer) -> str:
    """The text of the pair's `language.toml`, with these rules in index of any it has."""
    text = _SECTION.sub("\n", (languages_folder() / pair / SETTINGS_FILE).read_text(encoding="utf-8"))
    rules = " ".join(json.dumps(rule, separators=(",", ":")) + "," for rule in normalizer.rules)
    lines = textwrap.fill(rules, 108, initial_indent="    ", subsequent_indent="    ")
    return f"{text.rstrip()}\n\n{_HEADING}[normalizer]\nrules = [\n{lines}\n]\n"
