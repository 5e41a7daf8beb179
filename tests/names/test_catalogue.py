from collections import Counter

from mlner import Entity
from mlner.names.catalogue import cues, index_catalogue, pack_index
from mlner.names.data import BARE_NAMES, ENTITIES, INDEX, path_of, read_table
from mlner.names.identities import identify
from mlner.names.spelling import spelling_of
from mlner.tags import SHIPPED_LABELS


def test_the_index_is_in_step_with_the_plain_files():
    is_in_step = path_of(INDEX).read_bytes() == pack_index(index_catalogue())
    assert is_in_step, "Run: python -m mlner.training.catalogue"


def test_no_spelling_belongs_to_two_entries():
    rows = [(row[0], row[-1]) for file in (ENTITIES, BARE_NAMES) for row in read_table(file)]
    owners = Counter(
        form for name, more in rows for form in set(map(spelling_of, [name, *more.split("|")])) if form
    )
    assert [form for form, count in owners.items() if count > 1] == []


def test_every_entity_has_a_shipped_type_and_resolves_to_itself():
    names, labels, _ = zip(*read_table(ENTITIES), strict=True)
    assert len(names) >= 10_000
    assert set(labels) <= set(SHIPPED_LABELS)
    assert tuple(name for name, _ in identify(list(zip(names, labels, strict=True)))) == names


def test_cues_join_bare_names_to_entities():
    names = {name for name, _, _ in read_table(ENTITIES)}
    for bare_name, choices in cues().items():
        assert Entity(bare_name, "PER", 0, 1).key not in names
        assert set(choices).union(*choices.values()) <= names
