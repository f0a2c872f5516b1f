import pytest

from addml import InputError
from addml.edits.answer import parse_answer
from addml.edits.codes import Code
from addml.edits.reading import read_corrections, read_edits
from addml.edits.table import Edits
from addml.topics.taxonomy import IGNORE
from tests.helpers import write_csv


def test_edits_are_read_as_tolerantly_as_reviews(tmp_path):
    text = "My edits\r\n\r\nGroup ;PHRASE;Parent\r\nÉcran;Screens;Hardware\r\n(Ignore);thing;\r\n"
    (tmp_path / "e.csv").write_bytes((text + "'=odd;'-x;\r\n").encode("cp1252"))
    edits = read_edits(tmp_path / "e.csv")
    assert edits.groups == {"screens": "Écran", "thing": IGNORE, "-x": "=odd"}
    assert edits.parents == {"Écran": "Hardware"}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            [("Lens", "a", ""), ("x", "a", ""), ("lens", "b", "")],
            "rows 2 and 4: 'lens' has two groups",
        ),
        ([("", "a", "b"), ("", "a", "c")], "rows 2 and 3: 'a' has two parents"),
        ([("", "z", "a"), ("", "a", "b"), ("", "b", "a")], "rows 3, 4: the parents run in a cycle"),
        ([("lens", "", "")], "row 2: give a phrase and its group"),
    ],
)
def test_contradictions_name_their_rows(rows, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_edits(write_csv(tmp_path / "e.csv", [("phrase", "group", "parent"), *rows]))


def test_coded_sentences_in_a_code_fence_are_never_taken_for_phrases(tmp_path):
    (tmp_path / "e.csv").write_text(
        "```csv\nphrase,group,sentence\nlid,Leaks,The lid drips.\n```\n", "utf-8"
    )
    assert read_corrections(tmp_path / "e.csv") == (
        Edits(codes=[Code("The lid drips.", "lid", "Leaks")]),
        [],
    )
    assert not parse_answer("| phrase | group | sentence |\n| lid | Leaks | The lid drips. |").rows
