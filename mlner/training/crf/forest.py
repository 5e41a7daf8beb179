"""Fits the `crf` preset's random forest, and exports it as arrays."""

import random
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier

from mlner.evaluation.duplicates import duplicate_key
from mlner.model.crf.features import affixes, plain_form
from mlner.model.crf.forest import AFFIXES, LEAF, NOT_A_TERM, ROW_WIDTH, AffixTable, Forest, Ints
from mlner.tags import OUTSIDE, to_bio
from mlner.training.examples import Example

# Few of each, because the forest is fitted once for each fold and once more.
_TREES = 13
_FOLDS = 3


def fit_forest(examples: Sequence[Example], seed: int) -> tuple[AffixTable, RandomForestClassifier]:
    sentences = [example.words for example in examples]
    words = [word for sentence in sentences for word in sentence]
    in_entity = [tag != OUTSIDE for example in examples for tag in to_bio(example.spans, len(example.words))]
    affixes_of = {word: affixes(plain_form(word)) for word in dict.fromkeys(words)}
    terms = {
        affix for word, named in zip(words, in_entity, strict=True) if named for affix in affixes_of[word]
    }
    table = AffixTable(
        {affix: number for number, affix in enumerate(sorted(terms))},
        dict(Counter(affix for word in words for affix in affixes_of[word])),
    )
    classifier = RandomForestClassifier(_TREES, random_state=seed, n_jobs=-1)
    return table, classifier.fit(term_matrix(table, table.rows(sentences)), in_entity)


def out_of_fold_verdicts(examples: Sequence[Example], seed: int) -> list[list[int]]:
    """Each word's verdict from a forest that never saw its sentence, as at predict time."""
    keys = [duplicate_key(example.words) for example in examples]
    distinct = list(dict.fromkeys(keys))
    random.Random(seed).shuffle(distinct)
    fold_of = {key: index % _FOLDS for index, key in enumerate(distinct)}
    verdicts = [[0] * len(example.words) for example in examples]
    for fold in range(_FOLDS):
        held_out = [index for index, key in enumerate(keys) if fold_of[key] == fold]
        rest = [example for example, key in zip(examples, keys, strict=True) if fold_of[key] != fold]
        if not held_out or not rest:
            continue
        table, classifier = fit_forest(rest, seed)
        rows = table.rows([examples[index].words for index in held_out])
        found = iter(export_forest(table, classifier).verdicts(rows).tolist())
        for index in held_out:
            verdicts[index] = [next(found) for _ in examples[index].words]
    return verdicts


def term_matrix(table: AffixTable, rows: Ints) -> sparse.csr_matrix:
    """A column of 0 or 1 for each term, then the rows' counts, length and position."""
    words, slots = np.nonzero(rows[:, :AFFIXES] != NOT_A_TERM)
    present = sparse.csr_matrix(
        (np.ones(len(words)), (words, rows[words, slots])), (len(rows), len(table.terms))
    )
    return sparse.hstack([present, sparse.csr_matrix(rows[:, AFFIXES:])], format="csr", dtype=np.float32)


def export_forest(table: AffixTable, classifier: RandomForestClassifier) -> Forest:
    trees = [estimator.tree_ for estimator in classifier.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
    children = [np.where(pair < 0, LEAF, pair + root) for pair, root in zip(children, roots, strict=True)]
    # A leaf tests nothing, and has a negative feature.
    features = np.concatenate([tree.feature for tree in trees]).clip(0)
    is_term = features < len(table.terms)
    # All inputs are whole numbers, so "above the threshold" is a range too.
    above = np.floor(np.concatenate([tree.threshold for tree in trees])) + 1
    weights = np.concatenate([tree.value[:, 0] for tree in trees])
    return Forest(
        roots=roots.astype(np.int32),
        columns=_row_columns(table)[features],
        lows=np.where(is_term, features, above).astype(np.int32),
        highs=np.where(is_term, features, np.iinfo(np.int32).max).astype(np.int32),
        children=np.concatenate(children).astype(np.int32),
        shares=weights[:, classifier.classes_].sum(axis=1) / weights.sum(axis=1),
    )


def _row_columns(table: AffixTable) -> NDArray[np.int32]:
    """For each column of the term matrix, the column of a word's row that it is read from."""
    slots = {marker: slot for slot, marker in enumerate(affixes(""))}
    of_terms = [slots[term[: term.index("=") + 1]] for term in table.terms]
    return np.array([*of_terms, *range(AFFIXES, ROW_WIDTH)], dtype=np.int32)
