"""Files in the shapes that real tools export. All text here is synthetic."""

import csv
import io
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from addml import InputError
from addml.corpus.dates import read_dates
from addml.corpus.sentences import plain_text
from addml.report.segments import periods, segments
from tests.helpers import FIXTURES, found, read, reviews_of, write_csv

EXPORTS = FIXTURES / "exports"
CASES = json.loads((EXPORTS / "cases.json").read_bytes())
TEXTS = [
    "The battery died after a week.",
    "The sound is clear and full.",
    "The strap is far too short.",
    "The screen is bright enough.",
]
OTHERS = [
    "Delivery took three weeks to come.",
    "Support never answered my mail.",
    "The box had been opened before.",
    "Setup took me two whole hours.",
]
STARS = [1, 5, 2, 4]
RECORDS = [{"text": text, "rating": stars} for text, stars in zip(TEXTS, STARS, strict=True)]


def texts(data, **reading):
    return list(map(plain_text, reviews_of(data, **reading).texts()))


def ratings(data):
    return [None if np.isnan(x) else x for x in reviews_of(data).rows.ratings.tolist()]


def notes(data, **reading):
    return " ".join(reviews_of(data, **reading).notes)


def days(dates):
    return [date.day.isoformat() if date else "" for date in dates]


def dates_of(column, cells, order=None, **others):
    return read_dates("a.csv", column, {column: cells} | others, order)


def shown_segments(reviews):
    rows, (by,) = reviews.rows, reviews.rows.by
    return days(rows.dates[by]) if by in rows.dates else rows.columns[by]


@pytest.mark.parametrize("name", CASES)
def test_an_export_has_its_right_reading(name):
    case = CASES[name]
    by = case["flags"][0].removeprefix("--by=") if "flags" in case else None
    reviews, text = reviews_of(EXPORTS / name, by=by), " ".join(texts(EXPORTS / name))
    assert len(reviews.rows.ids) == case.get("reviews", len(reviews.rows.ids))
    assert ratings(EXPORTS / name)[: len(case.get("ratings", []))] == case.get("ratings", [])
    assert all(words in text for words in case.get("has", []))
    assert not any(words in text for words in case.get("lacks", []))
    assert not by or shown_segments(reviews)[: len(case["segments"])] == case["segments"]


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table", "values"])
def test_every_orient_of_pandas(orient, tmp_path):
    pd.DataFrame(RECORDS).to_json(tmp_path / "a.json", orient=orient)
    assert texts(tmp_path / "a.json") == TEXTS and ratings(tmp_path / "a.json") == STARS


@pytest.mark.parametrize(
    "value",
    [
        {"data": {"shop": {"reviews": {"edges": [{"node": row} for row in RECORDS]}}}},
        {"hits": {"total": 4, "hits": [{"_id": 1, "_source": row} for row in RECORDS]}},
        [{"title": f"Acme Buds {i}", "rating": 4.3, "reviews": RECORDS[i : i + 2]} for i in (0, 2)],
        {f"B0{i}": {"name": "Acme Buds", "reviews": RECORDS[i : i + 2]} for i in (0, 2)},
        [{"page": i, "results": RECORDS[i : i + 2]} for i in (0, 2)],
        [RECORDS[:2], RECORDS[2:]],
        [row | {"replies": [{"text": "Thank you for telling us this."}]} for row in RECORDS],
        [row | {"text": {"text": row["text"], "languageCode": "en"}} for row in RECORDS],
    ],
)
def test_reviews_anywhere_in_json(value, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(value), "utf-8")
    assert texts(tmp_path / "a.json") == TEXTS and ratings(tmp_path / "a.json") == STARS


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Owner reply", OTHERS),
        ("responseFromOwnerText", OTHERS),
        ("Response", ["Thank you for writing to us about this."] * 4),
        ("product_title", OTHERS),
        ("product description", OTHERS),
        ("description", OTHERS),
        ("title", ["Acme Buds"] * 4),
        (
            "title",
            ["Acme Buds with Deep Bass and a Case"] * 2 + ["Acme Band for Sport and Sleep"] * 2,
        ),
        ("review_clean", [text.lower().replace("the ", "") for text in TEXTS]),
        ("review_url", [f"https://example.com/a b/{i}" for i in range(4)]),
        (
            "The staff were helpful to me.",
            ["Strongly agree", "Neutral", "Somewhat agree", "Disagree"],
        ),
        (
            "How did you hear about us?",
            ["From a friend", "From a friend", "On the web", "On the web"],
        ),
        ("How can we contact you?", OTHERS),
        ("Anything else?", [f"Write to me at kim{n}@example.org today" for n in range(4)]),
        ("Staff comments", OTHERS),
        ("Response from the owner of the business", OTHERS),
        ("Store comment", OTHERS),
        ("Please give your name and postal address for the prize draw", OTHERS),
        ("review_snippet", [text[:22] + "…" for text in TEXTS]),
        ("Comment text", [f"We are sorry to hear that, {name}." for name in "ABCD"]),
        (
            "Which matter to you?",
            ["Low price;Fast delivery;", "Low price;", *["Fast delivery;Low price"] * 2],
        ),
        ("What is your name?", ["A B C", "D E F", "G H I", "J K L"]),
        ("Any other comments?", ["N/A", "-", "No, thank you", "none"]),
    ],
)
def test_what_is_not_the_review(name, cells):
    assert texts({name: cells, "review": TEXTS}) == TEXTS


@pytest.mark.parametrize(
    "names",
    [
        ("pros", "cons"),
        ("What did you like?", "What could be better?"),
        ("food_comments", "service_comments"),
        ("review", "Anything else you would like to add?"),
        ("Q3", "Q4"),
        ("Any comments on the delivery time?", "Comments about the host"),
        ("Why did you contact us?", "Comments about the staff"),
    ],
)
def test_several_open_answers_are_one_review(names):
    both = [f"{a}\n{b}" for a, b in zip(TEXTS, OTHERS, strict=True)]
    assert texts(dict(zip(names, (TEXTS, OTHERS), strict=True))) == both


def test_an_unclear_text_names_the_flag_which_may_be_repeated():
    columns = {"body": TEXTS, "content": OTHERS}
    with pytest.raises(InputError, match=r"'body', 'content'.*--text-column"):
        texts(columns)
    assert texts(columns, text_column=["content", 0])[0] == f"{OTHERS[0]}\n{TEXTS[0]}"
    assert "'notes' was not read" in notes({"review": TEXTS, "notes": OTHERS})


SPANISH = ["La batería se agotó en una semana.", "El sonido es muy claro y limpio."] * 2


def test_a_translation_does_not_count_beside_its_original():
    assert texts({"text": SPANISH, "translated_text": TEXTS}) == TEXTS
    assert texts({"text": TEXTS, "translation": SPANISH}) == TEXTS
    assert texts({"review": SPANISH[:2] + TEXTS[2:], "review_en": [*TEXTS[:2], "", ""]}) == TEXTS


@pytest.mark.parametrize(
    "cells",
    [
        ["one star", "Five Stars", "two stars", "FOUR"],
        ["Terrible", "Excellent", "Poor", "Very good"],
        ["Very dissatisfied", "Very satisfied", "Somewhat dissatisfied", "Satisfied"],
        ["Awful (1)", "Superb (5)", "Poor - 2", "Good: 4"],
        ["1 = awful", "5 (superb)", "2. Poor", "4 – good"],
        ["1,0 sur 5 étoiles", "5 estrellas", "5つ星のうち2.0", "４星"],
        ["Rated 1 out of 5 stars", "5/5", "★★☆☆☆", "⭐️⭐️⭐️⭐️"],
    ],
)
def test_ratings_as_they_are_written(cells):
    assert ratings({"text": TEXTS, "rating": cells}) == STARS


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"rating": [4.3] * 4, "review_stars": STARS}, STARS),
        ({"average_rating": [4.3, 4.1, 3.9, 4], "rating_count": [1, 2, 3, 4]}, [None] * 4),
        ({"sku": list("aabb"), "rating": [4.3, 4.3, 3.9, 3.9]}, [None] * 4),
        ({"score": [0, 3, 412, 17]}, [None] * 4),
        ({"score": [0, 3, 412, 17], "user_rating": STARS}, STARS),
        ({"recommended": [False, True, False, True]}, [0, 1, 0, 1]),
        ({"recommended": ["no", "yes", "no", "yes"], "Sterne": STARS}, STARS),
        ({"score": ["bad", "offered", "unoffered", "good"]}, [0, None, None, 1]),
        ({"rating": [-1, 1, 0, 1]}, [-1, 1, 0, 1]),
        ({"rating": [20, 100, 40, 80]}, [20, 100, 40, 80]),
    ],
)
def test_which_column_is_the_rating(columns, expected):
    assert ratings({"text": TEXTS} | columns) == expected


def test_ratings_outside_the_scale_are_reported():
    columns = {"text": TEXTS + OTHERS, "rating": [*STARS, -1, 99, 3, 5]}
    assert ratings(columns) == [*STARS, None, None, 3, 5]
    assert "outside the scale up to 5, and count as unrated (5, 6)" in notes(columns)


def test_polarities_and_setfits_layout():
    assert reviews_of(EXPORTS / "polarity_12.csv").rows.polarity.tolist() == [2, 0, 2, 0]
    assert set(reviews_of(EXPORTS / "polarity_textblob.csv").rows.polarity.tolist()) == {-1}
    assert found(read(EXPORTS / "setfit_absa.csv"))[:2] == ["battery", "screen"]
    row = {"text": "A lens, and a lens.", "span": "lens", "label": "negative", "ordinal": 1}
    mentions = read([row])
    assert mentions.spans.start.tolist() == [14] and mentions.rows.polarity.tolist() == [0]


@pytest.mark.parametrize(
    "cells",
    [
        ["March 4th, 2024", "25th of March 2024"],
        ["4. März 2024", "25 de marzo de 2024"],
        ["2024年3月4日", "2024/3/25 10:00"],
        ["20240304", "20240325101500"],
        ["45355.5", "45376"],
        ["1709553600", "1711368000000"],
        ["1709553600.25", "1711368000000000000"],
        ["04.03.24", "25.03.24"],
        ["Mon 04/03/2024", "Mon 25/03/2024"],
        ["4/3/24 9:05", "25/3/24 9:05"],
        ["04-Mar-24", "Mon Mar 25 10:00:00 +0000 2024"],
        ["Mon, 04 Mar 2024 10:00:00 GMT", "Reviewed in Peru on March 25, 2024"],
    ],
)
def test_dates_as_they_are_written(cells):
    assert days(dates_of("created_at", cells)) == ["2024-03-04", "2024-03-25"]


@pytest.mark.parametrize(
    "cells", [["Jan-24", "Mar-24"], ["01/2024", "03/2024"], ["202401", "March 2024"]]
)
def test_months_alone_are_never_days(cells):
    assert periods(dates_of("month", cells)).labels == ["2024-01", "2024-02", "2024-03"]


def test_what_is_no_date():
    for column, cells in ("version", ["2024.3.1"]), ("app", ["4.10.12"]), ("zip", ["45355"]):
        assert dates_of(column, cells) is None
    assert segments(["March", "March", "January"]).labels == ["January", "March"]


def test_each_file_has_its_own_order_of_day_and_month_and_differences_are_named(tmp_path):
    def file(name, *columns):
        rows = zip(["text", *TEXTS[:2]], *columns, strict=True)
        return write_csv(tmp_path / name, rows)

    us = file("us.csv", ["date", "03/04/2024", "03/25/2024"], ["rating", 1, 5])
    uk = file("uk.csv", ["date", "04/03/2024", "25/03/2024"], ["rating", 2, 10])
    reviews = reviews_of([us, uk, file("none.csv")], by="date")
    assert shown_segments(reviews) == ["2024-03-04", "2024-03-25"] * 2 + [""] * 2
    assert "none.csv has no column" in reviews.notes[-1]
    assert reviews.rows.ratings[:4].round(2).tolist() == [1, 5, 1.44, 5]


def test_rows_that_are_no_reviews_are_named(tmp_path):
    rows = [["id", "text", "rating"], *zip("abcd", TEXTS, STARS, strict=True)]
    path = write_csv(tmp_path / "a.csv", [*rows[:3], rows[0], *rows[3:], ["Total", "", 12]])
    assert texts(path) == TEXTS and ratings(path) == STARS and "passed over (4, 7)" in notes(path)


REAL_FORMULAS = [
    [x] for x in ("= B2 & C2", "='Raw data'!B2", '="Said: "&B2', "=Sheet[@[Review text]]")
]


def test_a_review_that_excel_took_for_a_formula(tmp_path):
    book = openpyxl.Workbook()
    for row in ["review"], ["=- great sound, weak bass"], ['="The lens is poor"'], *REAL_FORMULAS:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert texts(tmp_path / "a.xlsx") == ["- great sound, weak bass", "The lens is poor"]


def test_a_zip_of_several_files_and_deep_json(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, text in zip(("a.csv", "b/c.csv", "__MACOSX/a.csv"), TEXTS, strict=False):
            csv.writer(buffer := io.StringIO()).writerows([["text"], [text]])
            archive.writestr(name, buffer.getvalue())
    assert texts(tmp_path / "a.zip") == TEXTS[:2]
    (tmp_path / "deep.json").write_text('{"a":' * 50 + "1" + "}" * 50, "utf-8")
    with pytest.raises(InputError, match="nested more than"):
        texts(tmp_path / "deep.json")


@pytest.mark.parametrize(
    "make",
    [
        lambda frame: {"text": frame["text"], "rating": frame["rating"].to_numpy()},
        lambda frame: (frame[i : i + 2] for i in (0, 2)),
        lambda frame: list(frame.itertuples(index=False, name=None)),
        lambda frame: list(frame.itertuples()),
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.to_numpy(),
    ],
)
def test_what_a_program_holds(make):
    assert texts(make(pd.DataFrame(RECORDS))) == TEXTS
    assert ratings(make(pd.DataFrame(RECORDS))) == STARS


def test_names_of_files_are_read_and_other_things_refused(tmp_path):
    for i, text in enumerate(TEXTS):
        write_csv(tmp_path / f"{i}.csv", [["text"], [text]])
    assert texts(str(tmp_path / "*.csv")) == texts(sorted(map(str, tmp_path.iterdir()))) == TEXTS
    column = pd.Series([TEXTS[0], pd.NA], dtype="string")
    assert texts(column) == TEXTS[:1] and "1 empty row(s) were passed over (2)" in notes(column)
    for wrong in ("The lens is good. " * 100, 7, [object()], b"text", ["nowhere.csv"]):
        with pytest.raises(InputError):
            texts(wrong)


def answers(text, stars):
    return [
        {"field": {"id": "x1", "ref": "stars"}, "type": "number", "number": stars},
        {"field": {"id": "x2", "ref": "why"}, "type": "text", "text": text},
    ]


def resource(kind, **attributes):
    return {"type": kind, "id": "x", "attributes": attributes}


PAIRS = list(zip(TEXTS, STARS, strict=True))
SHAPES = {
    "nested replies": {
        "data": [resource("review", rating=stars, body=text) for text, stars in PAIRS],
        "extra": [resource("answer", responseBody=text) for text in OTHERS[:2]],
    },
    "a list of answers": {"items": [{"token": "t", "answers": answers(*x)} for x in PAIRS]},
    "answers in pages": {
        "data": [
            {
                "id": n,
                "rating": stars,
                "pages": [
                    {"questions": [{"answers": [{"text": text}]}, {"answers": [{"choice": 7}]}]}
                ],
            }
            for n, (text, stars) in enumerate(PAIRS)
        ]
    },
    "a row for each answer": [
        {"Respondent": who, "Question": question, "Response": answer}
        for who, pair in enumerate(PAIRS)
        for question, answer in zip(("Why?", "How would you rate us?"), pair, strict=True)
    ],
    "JSON in a cell": [
        {"shop": shop, "user_reviews": json.dumps(own)}
        for shop, own in (("A", RECORDS[:2]), ("B", []), ("C", RECORDS[2:]))
    ],
    "furniture": [
        {"text": shown.format(text), "rating": f"★ {stars}"}
        for shown, (text, stars) in zip(
            ["The media could not be loaded.\n {}", "{} Read more", "{}READ MORE", "{}\nShow less"],
            PAIRS,
            strict=True,
        )
    ],
    "a total under the text": [*RECORDS, {"text": "Total", "rating": 12}],
    "a mean under the text": [*RECORDS, {"text": "Average", "rating": 3.25}],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_other_shapes_read_as_one_review_a_row(shape):
    assert texts(SHAPES[shape]) == TEXTS and ratings(SHAPES[shape]) == STARS


def test_what_only_looks_like_furniture_or_a_total_stays():
    kept = ["I want to read more", "Average", "Total waste", "YOU SHOULD READ MORE"]
    assert texts({"text": kept, "rating": STARS}) == kept


def test_a_copy_of_the_whole_review_is_left_out_but_a_longer_review_is_not():
    parts = {"pros": TEXTS, "cons": OTHERS}
    both = [f"{a}\n{b}" for a, b in zip(TEXTS, OTHERS, strict=True)]
    page = [f"Reviewer: Guest {n}\nLiked and disliked:\n{x}" for n, x in enumerate(both)]
    assert texts({"markdownContent": page} | parts) == both
    longer = [
        f"{x} {more}"
        for x, more in zip(
            both, ["Odd smell.", "Fair price.", "Came late.", "Nice box."], strict=True
        )
    ]
    assert texts({"review": longer} | parts) == longer


def test_what_is_not_one_review_a_row_is_refused_with_its_cause(tmp_path):
    nameless = [
        {k: v for k, v in row.items() if k != "Respondent"}
        for row in SHAPES["a row for each answer"]
    ]
    with pytest.raises(InputError, match=r"a row for each question.*--id-column"):
        texts(nameless)
    with pytest.raises(InputError, match="holds JSON that cannot be read"):
        texts({"review": [str([record]) for record in RECORDS]})
    (tmp_path / "a.xls").write_text(pd.DataFrame(RECORDS).to_html(), "utf-8")
    with pytest.raises(InputError, match="is HTML"):
        texts(tmp_path / "a.xls")


@pytest.mark.parametrize("ending", ["xls", "ods"])
def test_older_and_open_workbooks(ending):
    path = FIXTURES / f"synthetic-workbook.{ending}"
    assert texts(path) == TEXTS and ratings(path) == STARS


def test_sheets_with_one_header_are_all_read(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        for name, some in (("May", RECORDS[:2]), ("June", RECORDS[2:])):
            pd.DataFrame(some).to_excel(book, sheet_name=name, index=False)
    assert texts(tmp_path / "a.xlsx") == TEXTS


def test_a_cut_character_spoils_only_itself(tmp_path):
    content = "text\nThe café is dear.\nIt’s naïve, très\nZürich is fine.\n".encode()
    (tmp_path / "a.csv").write_bytes(content.replace("ès".encode(), b"\xc3"))
    assert texts(tmp_path / "a.csv") == [
        "The café is dear.",
        "It’s naïve, tr\ufffd",
        "Zürich is fine.",
    ]


def test_a_time_in_the_year_0_is_no_date(tmp_path):
    import pyarrow as pa
    from pyarrow import parquet

    times = pa.array([-62167219200, *[1709593200] * 3], pa.timestamp("s", "Asia/Tokyo"))
    inner = pa.StructArray.from_arrays([times], ["seen"])
    parquet.write_table(
        pa.table(
            {
                "text": TEXTS,
                "at": times,
                "user": inner,
                "all": pa.ListArray.from_arrays([0, 1, 2, 3, 4], times),
            }
        ),
        tmp_path / "a.parquet",
    )
    assert shown_segments(reviews_of(tmp_path / "a.parquet", by="at"))[:2] == ["", "2024-03-05"]


def test_the_order_of_a_date_comes_from_the_evidence_or_from_a_flag():
    march = [f"{day:02}/03/2025" for day in range(1, 13)]
    assert days(dates_of("date", march))[-1] == "2025-03-12"
    months = [f"01/{month:02}/{year}" for year in (23, 24) for month in range(1, 13)]
    for cells in (months, march[:2], [f"{day:02}/01/2025" for day in range(1, 13)]):
        with pytest.raises(InputError, match="--date-order"):
            dates_of("date", cells)
    assert days(dates_of("date", months, "dmy"))[-1] == "2024-12-01"


def test_times_in_milliseconds_and_days_ago():
    assert days(dates_of("Submit Millis Since Epoch", ["1709553600000"])) == ["2024-03-04"]
    cells, fetched = ["3 days ago", "a week ago", "yesterday"], ["2024-03-10 09:00"] * 3
    assert days(dates_of("when", cells, scraped_at=fetched)) == [
        "2024-03-07",
        "2024-03-03",
        "2024-03-09",
    ]
    with pytest.raises(InputError, match="3 days ago"):
        dates_of("when", cells)


def test_a_pattern_that_no_shell_expanded(tmp_path):
    for i, text in enumerate(TEXTS):
        write_csv(tmp_path / f"r{i}.csv", [["text"], [text]])
    assert texts([tmp_path / "r*.csv"]) == TEXTS
