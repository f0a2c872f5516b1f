import openpyxl
import pytest

from addml import InputError
from addml.edits.reading import read_corrections, read_edits
from addml.opinions.listed import read_phrases
from addml.topics.codebook import read_codebook
from addml.topics.taxonomy import IGNORE, TOP


def saved(path, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "text",
    [
        "lens\n\nzoom ring\n",
        "lens, zoom ring\n",
        "lens;zoom ring",
        '["lens", "zoom ring"]',
        "- lens\n- zoom ring",
        "```\n1. lens\n2. zoom ring\n```",
        'lens,\n"zoom ring",\n',
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_a_plain_list_as_people_type_it(name, text, tmp_path):
    (path := tmp_path / name).write_text(text, "utf-8-sig")
    assert read_phrases(path) == read_codebook(path).topics == ["lens", "zoom ring"]


@pytest.mark.parametrize("rows", [[["lens"], ["zoom ring"]], [["lens", "zoom ring"]]])
def test_a_list_in_a_sheets_column_or_row(rows, tmp_path):
    path = saved(tmp_path / "a.xlsx", rows)
    assert read_phrases(path) == read_codebook(path).topics == ["lens", "zoom ring"]


def test_edits_mean_what_was_meant_on_every_sheet(tmp_path):
    first = [["Phrase", "Group"], ["cost", "Money"], ["maze", "Ignore"], ["blouse", "Top"]]
    second = [["phrase", "group", "parent"], ["price", "money ", "top"]]
    edits = read_edits(saved(tmp_path / "a.xlsx", first, second))
    assert edits.groups == {"cost": "Money", "maze": IGNORE, "blouse": "Top", "price": "Money"}
    assert edits.parents == {"Money": TOP}


def test_edits_with_no_header_say_so(tmp_path):
    (tmp_path / "a.csv").write_text("cost,Money\nprice,Money\n", "utf-8")
    with pytest.raises(InputError, match="header with 'phrase' and 'group'"):
        read_edits(tmp_path / "a.csv")


def test_comments_above_a_persons_edits_do_not_make_them_a_chats_answer(tmp_path):
    (tmp_path / "a.csv").write_text("# Saved: today\nphrase,group\ncost,Money\n", "utf-8")
    edits, answers = read_corrections(tmp_path / "a.csv")
    assert edits.groups == {"cost": "Money"} and not answers
