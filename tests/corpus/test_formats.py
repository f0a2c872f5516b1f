import csv
import gzip
import io
import json
import zipfile

import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from addml import InputError
from addml.corpus import limits
from addml.corpus.columns import Reading
from addml.corpus.formats import open_table
from addml.corpus.names import KNOWN
from addml.corpus.sources import open_sources
from tests.helpers import found, read, write_csv

HEADER = ["id", "rating", "text", "shop"]
ROWS = [
    ["a", "4.5", "The café is lovely, and the crème is great.", "Zürich"],
    ["b", "1", 'The "menu" is poor; sadly.\nThe price is high.', "Köln"],
    ["c", "3", "The price is fine and the menu is good.", "Köln"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def as_csv(rows, **dialect):
    csv.writer(buffer := io.StringIO(), **dialect).writerows(rows)
    return buffer.getvalue()


def as_xlsx(rows):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("data")
    for row in rows:
        sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def essence(mentions):
    rows = mentions.rows
    shops = next(cells for name, cells in rows.columns.items() if name.lower() == "shop")
    return list(mentions.spans), rows.ids, rows.ratings.tolist(), shops


CLEAN = as_csv([HEADER, *ROWS])
COMMAS = [[a, b.replace(".", ","), c, d] for a, b, c, d in ROWS]
HTML = [
    [a, b, "<p>" + c.replace("\n", "<br />").replace("é", "&eacute;"), d] for a, b, c, d in ROWS
]
SAVED = {
    "tabs.tsv": as_csv([HEADER, *ROWS], delimiter="\t").encode(),
    "pipes.csv": as_csv([HEADER, *ROWS], delimiter="|").encode(),
    "german.csv": ("sep=;\n" + as_csv([HEADER, *COMMAS], delimiter=";")).encode("cp1252"),
    "unicode.txt": as_csv([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "decomposed.csv": CLEAN.replace("é", "e\u0301").replace(" is", "\xa0is").encode(),
    "exponent.csv": CLEAN.replace("4.5", "4.50E+00").encode(),
    "mark.csv": CLEAN.encode("utf-8-sig"),
    "mac.csv": CLEAN.replace("\r\n", "\n").replace("\n", "\r").encode(),
    "titles.csv": as_csv(
        [["Reviews"], ["Exported", "today"], [], HEADER, [""] * 4, *ROWS]
    ).encode(),
    "case.csv": as_csv([[" ID", "Rating ", " Review Text", "Shop"], *ROWS]).encode(),
    "html.csv": as_csv([HEADER, *HTML]).encode(),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "list.json": json.dumps(RECORDS).encode(),
    "wrapped.json": json.dumps({"count": 3, "reviews": RECORDS}).encode(),
    "columns.json": pd.DataFrame(RECORDS).to_json().encode(),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)).encode(),
    "lines.json": "\n".join(map(json.dumps, RECORDS)).encode(),
    "book.xlsx": as_xlsx([["Reviews"], [], HEADER, *([a, float(b), c, d] for a, b, c, d in ROWS)]),
    "table.parquet": pd.DataFrame(RECORDS).to_parquet(),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(name, tmp_path):
    (tmp_path / name).write_bytes(SAVED[name])
    mentions = read(tmp_path / name)
    assert essence(mentions) == essence(read(RECORDS))
    assert mentions.rows.ratings.tolist() == [4.5, 1, 3] and "café" in mentions.phrases


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_with_missing_values(frame):
    mentions = read(frame([*RECORDS, dict.fromkeys(HEADER) | {"id": "d"}]))
    assert list(mentions.spans) == list(read(RECORDS).spans)
    assert any("1 row(s) have no text (4)" in note for note in mentions.notes)


@pytest.mark.parametrize(("name", "header"), [("a.txt", ""), ("a.csv", "review\n"), ("a.csv", "")])
def test_one_review_a_line_keeps_its_commas(name, header, tmp_path):
    lines = [
        "The lens is great, the price is not.",
        "The strap is poor.",
        "Well, yes, the lens is ok.",
    ]
    (tmp_path / name).write_text(header + "\n".join(lines), "utf-8")
    assert read(tmp_path / name).spans.sentences == lines


def test_a_tsv_that_never_quotes(tmp_path):
    (tmp_path / "a.tsv").write_text('id\ttext\n1\t"Great lens\n2\tThe lens is "ok"\n', "utf-8")
    assert read(tmp_path / "a.tsv").spans.sentences == ['"Great lens', 'The lens is "ok"']


def test_several_files_share_columns_and_a_repeat_keeps_its_row(tmp_path):
    first = write_csv(tmp_path / "a.csv", [HEADER, *ROWS])
    second = write_csv(tmp_path / "b.csv", [["Shop", "Body", "Stars"], ["Bern", ROWS[0][2], "4.5"]])
    mentions = read([first, second])
    assert mentions.rows.columns["shop"] == ["Zürich", "Köln", "Köln", "Bern"]
    assert mentions.rows.columns["file"] == [str(first)] * 3 + [str(second)]
    assert 3 not in mentions.row and any("1 row(s) repeat" in note for note in mentions.notes)


def test_columns_are_found_and_said():
    row = {"doc_id": 1, "ReviewTitle": "Nice", "verified_reviews": ROWS[0][2], "ReviewStar": "4/5"}
    ((_, columns),) = open_sources([row | {"feedback": 1}], Reading())
    assert (columns.id, columns.title, columns.text, columns.rating) == (0, 1, 2, 3)
    assert "text = 'verified_reviews'" in columns.notes[0]


SEMEVAL_14 = """<sentences><sentence id="s1"><text>Boot time &amp; fan are bad.</text><aspectTerms>
<aspectTerm term="fan" polarity="negative" from="12" to="15"/>
</aspectTerms></sentence></sentences>"""
SEMEVAL_16 = """<Reviews><Review rid="s1"><sentences><sentence id="x"><text>The fan hums.</text>
<Opinions><Opinion target="fan" category="A#B" polarity="negative" from="4" to="7"/>
<Opinion target="NULL" polarity="positive" from="0" to="0"/></Opinions></sentence></sentences>
</Review></Reviews>"""
HU_LIU = "***\n[t]a title\nfans[-2], size[+1][u]##the fan hums .\n##nothing here .\n"


@pytest.mark.parametrize(
    ("name", "text"), [("a.xml", SEMEVAL_14), ("b.xml", SEMEVAL_16), ("c.txt", HU_LIU)]
)
def test_tagged_corpora(name, text, tmp_path):
    (tmp_path / name).write_text(text, "utf-8")
    mentions = read(tmp_path / name)
    assert found(mentions) == ["fan"] and mentions.rows.polarity.tolist() == [0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"id,text\n", "no rows"),
        ("a.csv", b"a,b\n1,2\n", "no column of review text"),
        ("a.csv", b"id,text\n1,fine lens\n2,bad, very bad\n3,good lens\n", "row 3: 3 cells"),
        ("a.csv", b'id,text\n1,"fine, lens\n2,good lens\n', "row 2.*quotation"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-20], "cut short"),
        ("a.xlsx", SAVED["book.xlsx"][:900], "cannot be read as a workbook"),
        ("a.parquet", SAVED["table.parquet"][:-9], "cannot be read as Parquet"),
        ("a.json", b'[{"text": "a"', "not valid JSON"),
        ("a.json", b"[" * 100_000, "not valid JSON"),
        ("a.jsonl", b'{"text": "a b"}\n{oops}', "line 2"),
        ("a.xml", b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities"),
        ("a.xml", b"<a>", "not well-formed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_name_the_cause(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(tmp_path / name)


@pytest.mark.parametrize(
    ("limit", "value", "name"),
    [
        ("FILE_BYTES", len(CLEAN.encode()), "packed.csv.gz"),
        ("WHOLE_FILE_BYTES", len(SAVED["list.json"]), "list.json"),
        (
            "WHOLE_FILE_BYTES",
            sum(m.file_size for m in zipfile.ZipFile(io.BytesIO(SAVED["book.xlsx"])).infolist()),
            "book.xlsx",
        ),
        ("ROWS", 3, "mark.csv"),
        ("ROWS", 3, "table.parquet"),
        ("TEXT_CHARACTERS", len(ROWS[1][2]), "mark.csv"),
    ],
)
def test_a_limit_takes_its_value_and_refuses_one_more(limit, value, name, tmp_path, monkeypatch):
    (tmp_path / name).write_bytes(SAVED[name])
    monkeypatch.setattr(limits, limit, value)
    assert len(read(tmp_path / name).rows.ids) == 3
    monkeypatch.setattr(limits, limit, value - 1)
    with pytest.raises(InputError, match=r"limit|longer than"):
        read(tmp_path / name)


CELLS = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=20)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6), st.sampled_from(",;\t|"))
def test_any_cells_survive(tmp_path_factory, cells, separator):
    rows = [[str(i), *pair] for i, pair in enumerate(cells)]
    path = tmp_path_factory.getbasetemp() / "any.csv"
    write_csv(path, [["id", "text", "title"], *rows], delimiter=separator)
    assert [row for _, row in open_table(path, KNOWN).rows()] == rows


@given(
    st.sampled_from(sorted(SAVED)), st.integers(0, 5000), st.binary(max_size=6), st.integers(0, 9)
)
def test_damage_gives_a_result_or_a_clear_error(tmp_path_factory, name, at, junk, lost):
    content, path = SAVED[name], tmp_path_factory.getbasetemp() / name
    path.write_bytes(content[: at % len(content)] + junk + content[at % len(content) + lost :])
    try:
        assert read(path).phrases
    except InputError as error:
        assert len(str(error)) > 20


@pytest.mark.parametrize(
    ("name", "rows", "text", "phrase"),
    [
        ("earphones.csv", 14337, "text", "battery life"),
        ("restaurants.csv", 10000, "Review", "service"),
        ("speaker.tsv", 3150, "verified_reviews", "sound quality"),
        ("curtains.xlsx", 5611, "Review", "fabric"),
    ],
)
def test_real_exports(shared, name, rows, text, phrase):
    mentions = read(shared / "exports" / name)
    assert len(mentions.rows.ids) == rows and f"text = '{text}'" in " ".join(mentions.notes)
    assert phrase in mentions.phrases[:30]
