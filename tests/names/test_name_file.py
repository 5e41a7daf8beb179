import pytest

from mlner import InputError
from mlner.names.name_file import read_names


@pytest.mark.parametrize(
    "content",
    [
        "Amul\tORG\nNavi Mumbai, East\tLOC\n",
        '\ufeffAmul,ORG\r\n\r\n"Navi Mumbai, East", LOC\r\n,\r\n',
        "Our names\nType;Note;NAME\nORG;milk;Amul\nLOC;;Navi Mumbai, East\n",
        "org\tAmul\nLocation\tNavi Mumbai, East\n",
        "# our names\nAmul\tORG\tmilk\nNavi Mumbai, East\tLOC",
    ],
)
def test_name_lists_as_people_save_them(tmp_path, content):
    (tmp_path / "names").write_bytes(content.encode())
    assert read_names(tmp_path / "names", ["ORG", "LOC"]) == {"Amul": "ORG", "Navi Mumbai, East": "LOC"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Amul,ORG\nPune\n", ":2: 'Pune' has no label"),
        ("Amul,ORG\nPune,East,LOC\n", ":2: .*too many"),
        ("", "no names"),
    ],
)
def test_a_faulty_name_list_names_the_line(tmp_path, content, message):
    (tmp_path / "names").write_text(content)
    with pytest.raises(InputError, match=message):
        read_names(tmp_path / "names")
