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
    assert read_names(tmp_path / "names", ["ORG", "LOC"]) == [
        ("Amul", "ORG", ()),
        ("Navi Mumbai, East", "LOC", ()),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "name,label,aliases\nAmul,BRAND,@Amul_Coop|अमूल\nMadurai,CITY,\n",
        "Id;Aliases;Notes;Label;Name\n1;@Amul_Coop | अमूल |;milk;BRAND;Amul\n2;;;CITY;Madurai\n",
        "name,label,alias\nAmul,BRAND,@Amul_Coop\nMadurai,CITY\nAmul,BRAND,अमूल\n",
        "Amul,BRAND,@Amul_Coop|अमूल\nMadurai,CITY,\n",
    ],
)
def test_aliases_in_any_column_and_beside_others(write, content):
    assert read_names(write("names", content)) == [
        ("Amul", "BRAND", ("@Amul_Coop", "अमूल")),
        ("Madurai", "CITY", ()),
    ]


@pytest.mark.parametrize(
    "content", ["id,brand,kind\n1,Amul,BRAND\n2,Virat Kohli,PLAYER\n", "BRAND\tAmul\nCITY\tMadurai\n"]
)
def test_an_id_or_a_label_is_never_taken_for_the_name(write, content):
    assert read_names(write("names", content))[0] == ("Amul", "BRAND", ())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Amul,ORG\nPune\n", ":2: 'Pune' has no label"),
        ("Amul,ORG\nPune,East,LOC\n", ":2: .*too many"),
        ("", "no names"),
        ("1,Amul,BRAND\n2,Pune,CITY\n", "a column holds numbers"),
        ("name,sector\nAmul,milk\n", "no `name` or no `label` column"),
    ],
)
def test_a_faulty_name_list_names_the_line(tmp_path, content, message):
    (tmp_path / "names").write_text(content)
    with pytest.raises(InputError, match=message):
        read_names(tmp_path / "names")
