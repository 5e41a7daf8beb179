"""The taggers that mlner is compared with. Each has `fit(documents)` and `tag_tokens(sentences)`."""

import random
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from mlner import Document
from mlner.tags import OUTSIDE, from_bio
from mlner_preprocessing import shapes_of

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


class CrfSuite:
    """Plain CRFsuite: the word, its shape and its affixes, in a window of five."""

    def __init__(self, *, l1: float = 0.1, l2: float = 0.1, iterations: int = 100) -> None:
        self._params = {
            "c1": l1,
            "c2": l2,
            "max_iterations": iterations,
            "feature.possible_transitions": True,
        }

    def fit(self, documents: Iterable[Document]) -> Self:
        import pycrfsuite

        trainer = pycrfsuite.Trainer(params=self._params, verbose=False)
        for document in documents:
            if words := document.words():
                trainer.append(self._features(words), document.tags())
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "model.crfsuite"
            trainer.train(str(path))
            # The tagger reads these bytes in place, so they must outlive this call.
            self._model = path.read_bytes()
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._model)
        return self

    def tag_tokens(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        return [self._tagger.tag(self._features(words)) if words else [] for words in sentences]

    @staticmethod
    def _features(words: Sequence[str]) -> list[list[str]]:
        # CRFsuite takes UTF-8, which half of a surrogate pair does not have.
        words = [word.encode(errors="replace").decode() for word in words]
        lowered, shapes = [word.lower() for word in words], shapes_of(words)
        items = []
        for index, word in enumerate(lowered):
            item = ["bias"]
            for size in (1, 2, 3, 4):
                item += [f"prefix{size}={word[:size]}", f"suffix{size}={word[-size:]}"]
            for offset in (-2, -1, 0, 1, 2):
                if 0 <= (other := index + offset) < len(words):
                    item += [f"{offset}word={lowered[other]}", f"{offset}shape={shapes[other]}"]
                else:
                    item.append(f"{offset}edge")
            items.append(item)
        return items


class SpacyNer:
    """What `spacy init config --lang xx --pipeline ner --optimize efficiency` trains, on the given tokens."""

    nlp: "Language"

    def __init__(self, *, epochs: int = 20, seed: int = 0) -> None:
        self.epochs = epochs
        self.seed = seed
        # Strict entity F1 after each epoch, when `fit` has a dev set.
        self.dev_f1: list[float] = []

    def fit(self, documents: Iterable[Document], dev: Iterable[Document] | None = None) -> Self:
        """Keeps the epoch that is best on `dev`, or the last when there is none."""
        from spacy import util
        from spacy.cli.init_config import init_config
        from spacy.training import Example

        util.fix_random_seed(self.seed)
        config = init_config(lang="xx", pipeline=["ner"], optimize="efficiency")
        self.nlp = util.load_model_from_config(config, auto_fill=True)
        training = self.nlp.config.interpolate()["training"]
        batcher = util.registry.resolve({"batcher": training["batcher"]})["batcher"]
        examples = [
            Example(self._doc(words), self._doc(words, document.tags()))
            for document in documents
            if (words := document.words())
        ]
        optimizer = self.nlp.initialize(lambda: examples)
        held_out, best = list(dev or ()), None
        self.dev_f1 = []
        shuffler = random.Random(self.seed)
        for _ in range(self.epochs):
            shuffler.shuffle(examples)
            for batch in batcher(examples):
                self.nlp.update(batch, drop=training["dropout"], sgd=optimizer)
                optimizer.step_schedules()
            if held_out:
                self.dev_f1.append(self._f1(held_out))
                if self.dev_f1[-1] == max(self.dev_f1):
                    best = self.nlp.to_bytes()
        if best:
            self.nlp.from_bytes(best)
        return self

    def tag_tokens(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        return [
            [f"{token.ent_iob_}-{token.ent_type_}" if token.ent_type_ else OUTSIDE for token in doc]
            for doc in self.nlp.pipe(self._doc(words) for words in sentences)
        ]

    def _doc(self, words: Sequence[str], tags: list[str] | None = None) -> "Doc":
        from spacy.tokens import Doc

        return Doc(
            self.nlp.vocab, words=[word.encode(errors="replace").decode() for word in words], ents=tags
        )

    def _f1(self, documents: Sequence[Document]) -> float:
        found = [set(from_bio(tags)) for tags in self.tag_tokens(document.words() for document in documents)]
        gold = [set(document.spans()) for document in documents]
        right = sum(len(one & other) for one, other in zip(found, gold, strict=True))
        return 200 * right / max(sum(map(len, found + gold)), 1)
