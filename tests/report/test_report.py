import os
import shutil
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

import addml
from addml.opinions.records import Opinions
from addml.report.findings import Detail, findings
from addml.report.rendering import render
from addml.report.segments import segments
from addml.topics.taxonomy import Taxonomy
from tests.helpers import DEMO, read


@pytest.fixture(scope="module")
def browser():
    path = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a result's report; fails on any script error, dialog or request."""
    page, trouble = browser.new_page(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("dialog", lambda dialog: trouble.append(dialog.message))
    page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or trouble.append(r.url))

    def go(result):
        result.save(tmp_path / "run")
        page.goto((tmp_path / "run" / "report.html").as_uri())
        return page

    yield go
    page.close()
    assert not trouble


def open_phrase(page, phrase):
    page.fill("#search", phrase)
    page.locator("#detail .chips button", has_text=phrase).first.click()


def test_the_numbers_match_the_tables(fitted, reviews):
    data = findings(fitted.result_._analysis, Detail(99, 999, 3))
    rating = {review["id"]: int(review["rating"]) for review in reviews}
    assert data["rating"] == round(np.mean(list(rating.values())), 2)
    assert data["nodes"][0]["reviews"] == len({row["review"] for row in fitted.mentions_})
    for i, node in enumerate(data["nodes"]):
        if all(other["parent"] != i for other in data["nodes"]):
            rows = [row for row in fitted.mentions_ if row["group"] == node["name"]]
            critics = {
                row["review"]: row["product"] for row in rows if row["sentiment"] == "negative"
            }
            assert (sum(node["counts"]), node["critics"]) == (len(rows), len(critics))
            assert node["rating"] == (
                round(np.mean([rating[r] for r in critics]), 2) if critics else None
            )
            assert data["by"]["blamed"][i] == [
                list(critics.values()).count(p) for p in data["by"]["labels"]
            ]


def test_first_screen_search_and_keyboard(visit, fitted):
    page = visit(fitted.result_)
    for part in ("#complaints tbody tr", "#praise tbody tr", "#tree .bar"):
        expect(page.locator(part).first).to_be_in_viewport()
    expect(page.locator("#totals")).to_contain_text("covered by this tree")
    expect(page.locator("#comparison")).to_contain_text("Model B")
    rows = page.locator("#tree .link:visible")
    rows.first.focus()
    page.keyboard.press("ArrowDown")
    expect(page.locator("#detail h2")).to_have_text(rows.nth(1).inner_text())
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowLeft")
    expect(rows).to_have_count(1)
    page.fill("#search", "touchscr")
    expect(page.locator("#detail .chips")).to_contain_text("touchscreen")
    expect(page.locator("#detail mark").first).to_be_visible()
    expect(page.locator("#detail")).to_contain_text("Words that attention weighed")


def test_phone_width_and_print(visit, fitted):
    page = visit(fitted.transform(DEMO, by="date"))
    expect(page.locator("#comparison h2")).to_have_text("Trend by date")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator("#tree .fold").first.click()
    page.emulate_media(media="print")
    expect(page.locator("#tree .row:visible")).to_have_count(page.locator("#tree .row").count())


def test_corrections_make_the_round_trip(visit, tiny, tmp_path):
    first = addml.AspectModel(encoder=tiny, finder="rules").fit(
        DEMO, edits={"zoom": "Earlier", "absent": "Kept"}
    )
    home = {row["phrase"]: row["group"] for row in first.groups_}
    page = visit(first.result_)
    open_phrase(page, "shipping")
    page.fill("#move-to", '=New, "odd"')
    page.keyboard.press("Enter")
    open_phrase(page, "autofocus")
    page.get_by_role("button", name="Ignore phrase").click()
    open_phrase(page, "touchscreen")
    page.fill("#rename-to", "Renamed")
    page.get_by_role("button", name="Rename", exact=True).click()
    page.get_by_role("button", name="Ignore group").click()
    page.click("#undo")
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(edits := tmp_path / "edits.csv")
    after = {
        r["phrase"]: r["group"]
        for r in addml.AspectModel(encoder=tiny, finder="rules").fit(DEMO, edits=edits).groups_
    }
    renamed = {p for p in home if home[p] == home["touchscreen"]} - {"shipping", "autofocus"}
    assert after["shipping"] == '=New, "odd"' and "autofocus" not in after
    assert {after[p] for p in renamed} == {"Renamed"} and '"absent","Kept"' in edits.read_text(
        "utf-8"
    )


def test_review_text_stays_text(visit, tiny):
    nasty = "</script><script>alert(1)</script> <img src=x onerror=alert(1)> {{7*7}} <!--"
    rows = [
        {"sentence": f"good {p} {nasty}", "phrase": p, "shop": nasty}
        for p in ("<b>x</b>", "__proto__")
    ]
    page = visit(
        addml.AspectModel(encoder=tiny, finder="rules", groups=1).fit_transform(rows, by="shop")
    )
    expect(page.locator("#detail blockquote").first).to_contain_text(nasty)
    assert page.locator("img, #detail b").count() == 0 and page.locator("script").count() == 2


def test_apply_shows_what_rose_and_fell(visit, fitted):
    page = visit(fitted.transform(["The price is awful.", "The price is too high."]))
    price = next(row["group"] for row in fitted.groups_ if row["phrase"] == "price")
    expect(page.locator("#changes tbody tr").first).to_contain_text(price)
    expect(page.locator("#changes tbody tr").first).to_contain_text("→ 100%")
    expect(page.locator("#changes")).to_contain_text("Fell")


def test_the_report_stays_under_5_mb(fitted):
    phrases = [f"{'字' * 150}{i}" for i in range(4000)]
    mentions = read(
        [{"sentence": f"{'<' * 200} {p} {'<' * 200}", "phrase": p, "start": 201} for p in phrases]
    )
    names = mentions.phrases
    huge = replace(
        fitted.result_._analysis,
        opinions=Opinions(mentions, np.zeros(4000, int), np.zeros(4000)),
        topics=replace(
            fitted.result_._analysis.topics,
            groups=names,
            labels=np.arange(4000),
            taxonomy=Taxonomy({"all": ""} | dict.fromkeys(names, "all"), {p: p for p in names}),
        ),
    )
    page = render(huge)
    assert len(page.encode()) < 5_000_000 and "groups.csv has all" in page


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        (["2024-01-31", "2024-12-01T10:00:00Z"], ("2024-01", "2024-12")),
        (["31-Jul-18", "Reviewed on August 2, 2018"], ("2018-07-31", "2018-08-02")),
        (["13/01/2020", "01/02/2020"], ("2020-01-13", "2020-02-01")),
        (["1400000000", "1700000000"], ("2014", "2023")),
        (["May", "4.5"], ("May", "4.5")),
    ],
)
def test_dates_become_periods(values, labels):
    found = segments("date", values)
    assert tuple(found.labels[i] for i in found.of) == labels


def test_an_ambiguous_date_order_is_said():
    assert "month first" in segments("date", ["01/02/2024", "03/04/2024"]).note


def test_recurring_issues_and_suggested_topics_show_and_other_is_no_highlight(visit, pretrained):
    page = visit(addml.AspectModel().fit_transform(DEMO, topics=["Reliability", "Price"]))
    expect(page.locator("#complaints tbody tr").first).to_contain_text("“stopped working”")
    expect(page.locator("#complaints tbody tr")).to_have_count(2)
    expect(page.locator("#detail .recurring li").first).to_contain_text("stopped working in")
    expect(page.locator("#suggestions")).to_contain_text("battery")
