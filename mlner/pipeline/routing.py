"""`auto`: each post goes to the model of its own language pair."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import TypeVar

from mlner.errors import ModelError
from mlner.forking import delays_fork
from mlner.model.folder import ModelFolder
from mlner.model.language_id import PROFILE, LanguageIdentifier
from mlner.model.sequence_model import Sentences
from mlner.pairs import UNDETERMINED, pair_settings
from mlner.pipeline.tagger import AUTO, Tagged, Tagger
from mlner.tags import ScoredSpan

_Result = TypeVar("_Result")


class AutoTagger(Tagger):
    language = source = AUTO

    def __init__(self, folders: Mapping[str, ModelFolder], load: Callable[[str], Tagger]) -> None:
        """`load` gives a pair's model, and is first called when a post needs that pair."""
        if not folders:
            raise ModelError("No shipped model is installed. Install mlner again, or name a model folder.")
        self.folders = list(folders.values())
        self.labels = list(dict.fromkeys(label for item in self.folders for label in item.settings["labels"]))
        self._load = load
        # English comes first, and so takes the ties: posts of hashtags alone.
        pairs = sorted(folders, key=lambda pair: pair != "en")
        self.identify = LanguageIdentifier(
            {pair: folders[pair].read(PROFILE) for pair in pairs},
            {pair: pair_settings(pair).get("script", "") for pair in pairs},
        )

    @delays_fork
    def find_spans(self, sentences: Sentences) -> Tagged:
        languages = self.identify(sentences)
        spans: list[list[ScoredSpan]] = [[]] * len(sentences)
        self._route(sentences, languages, lambda tagger, own: tagger.find_spans(own).spans, spans)
        return Tagged(languages, spans)

    @delays_fork
    def uncertainty(self, sentences: Sentences) -> list[list[float]]:
        found = [[0.0] * len(words) for words in sentences]
        self._route(sentences, self.identify(sentences), lambda tagger, own: tagger.uncertainty(own), found)
        return found

    def _route(
        self,
        sentences: Sentences,
        languages: list[str],
        run: Callable[[Tagger, Sentences], list[_Result]],
        results: list[_Result],
    ) -> None:
        """Put each pair's answers into `results`. Those of `und` sentences stay as they are."""
        members = defaultdict(list)
        for index, language in enumerate(languages):
            members[language].append(index)
        members.pop(UNDETERMINED, None)
        for pair, indexes in members.items():
            answers = run(self._load(pair), [sentences[index] for index in indexes])
            for index, answer in zip(indexes, answers, strict=True):
                results[index] = answer
