import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlner import InputError
from mlner.files import DataLog, LoadedFile, csv_text, read_header, read_rows, unescaped

CELL = st.text("ab क=@+1'\",;|", min_size=1, max_size=8).map(lambda cell: cell.strip() or "a")


def rows_of(text):
    file = LoadedFile("table", text, DataLog()).stream()
    return [row for row in read_rows(file, read_header(file, ["name"], ["label"])) if row[1]]


@given(st.lists(st.tuples(CELL, CELL), max_size=5))
def test_written_cells_read_back(rows):
    text = csv_text([("name", "label"), *rows], keep_numbers=False)
    assert [tuple(map(unescaped, cells)) for _, cells in rows_of(text)] == rows


@pytest.mark.parametrize("separator", "\t,;|")
def test_titles_blank_rows_and_repeated_headers_are_no_rows(separator):
    text = 'Our list\n\nName,Label\n"Karate" Mani,PER\n,\nNAME,LABEL\nGoa\n'.replace(",", separator)
    assert rows_of(text) == [(4, ['"Karate" Mani', "PER"]), (7, ["Goa", ""])]


def test_a_quoted_cell_may_span_lines_but_never_swallows_rows():
    assert rows_of('name,label\n"Navi\nMumbai",LOC\nGoa,LOC\n') == [
        (2, ["Navi\nMumbai", "LOC"]),
        (4, ["Goa", "LOC"]),
    ]
    with pytest.raises(InputError, match="table:2: a quotation mark here is not closed"):
        rows_of('name,label\n",O\n",O\n')


def test_a_quoted_cell_may_hold_a_tab():
    assert rows_of('name\tlabel\n"Tata\tMotors"\tORG\n"\t"\n') == [
        (2, ["Tata\tMotors", "ORG"]),
        (3, ['"', '"']),
    ]
