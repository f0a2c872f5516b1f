"""The page's filters, trends, addresses, copies and search. The reviews are synthetic."""

import datetime
import random
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import addml
from addml.report import rendering
from tests.helpers import DEMO
from tests.report.pages import tree_of, tree_on

DRAINS = "The battery drains in an hour."


@pytest.fixture(scope="module")
def rows(reviews):
    """Two years with no reviews in one spring, in which one product's battery gets worse."""
    draws, rows = random.Random(0), []
    for n, review in enumerate(reviews * 3):
        month = [*range(3), *range(6, 24)][n * 21 // (3 * len(reviews))]
        product = draws.choice("AB")
        drains = product == "A" and draws.random() < month / 28
        text = f"{draws.choice(reviews)['text']} {DRAINS * drains}"
        date = datetime.date(2023 + month // 12, month % 12 + 1, 9)
        rows.append(review | {"id": n, "text": text, "product": product, "date": date})
    return rows


@pytest.fixture(scope="module")
def model(hub, rows):
    hub()
    return addml.AspectModel().fit(rows, by=["product", "date"])


def battery(result):
    return next(m["group"] for m in result.mentions if m["sentence"] == DRAINS)


def test_a_rise_is_said_first_and_under_its_chart_with_gaps_and_intervals(visit, model):
    page = visit(model.result_)
    expect(page.locator("#over-time li").first).to_contain_text(re.compile("battery.* rose, from"))
    expect(page.locator("#over-time")).to_be_in_viewport()
    expect(page.locator("h1")).to_contain_text("9 Jan 2023 to 9 Dec 2024")
    expect(page.locator("#totals")).to_contain_text("on a scale of 1 to 5")
    assert page.locator("#comparison h2").all_inner_texts() == [
        "Comparison by product",
        "Trend by date",
    ]
    shown = set(page.locator("#comparison .link").all_inner_texts())
    assert shown == {row["topic"] for row in model.result_.by_topic if row["criticising"]}

    page.locator("#tree").get_by_text(battery(model.result_), exact=True).click()
    expect(page.locator("#detail .verdict")).to_contain_text("It rose")
    expect(page.locator("#detail .gap")).to_have_count(3)
    expect(page.locator("#detail .whisker")).to_have_count(21)
    expect(page.locator("#detail table")).to_contain_text("▲")
    assert Axe().run(page).violations_count == 0, Axe().run(page).generate_report()


def test_the_whole_page_follows_a_filter(visit, model, rows):
    page = visit(model.result_)
    page.locator("#tree").get_by_text(battery(model.result_), exact=True).click()
    page.get_by_label("product", exact=True).select_option("A")
    expect(page.locator("#detail .verdict")).to_contain_text("It rose")
    page.get_by_label("product", exact=True).select_option("B")
    expect(page.locator("#detail .verdict")).to_have_text("No clear change.")
    page.get_by_label("date from").select_option("2024-01")
    page.get_by_label("Rating to").select_option("3")
    chosen = [
        x for x in rows if x["product"] == "B" and x["date"].year == 2024 and int(x["rating"]) <= 3
    ]
    expected = tree_of(model.transform(chosen, best_rating="high"))
    shown = tree_on(page)
    for group in {row["group"] for row in model.groups_} & expected.keys():
        assert shown[group][1:] == expected[group][1:]
    expect(page.locator("#totals b").first).to_have_text(str(len(chosen)))
    page.locator("#to-fix .figure").first.click()
    assert all(
        re.match("rated [123] · B · 2024", x)
        for x in page.locator("#evidence blockquote small").all_inner_texts()
    )


def test_a_filter_on_a_sample_says_that_its_counts_are_not_exact(visit, model, monkeypatch):
    monkeypatch.setattr(rendering, "MOST_BYTES", 250_000)
    page = visit(model.result_)
    page.get_by_label("product", exact=True).select_option("A")
    expect(page.locator("#filters")).to_contain_text("not exact")
    expect(page.locator("#to-fix tbody tr").first).to_contain_text("≈")


def test_the_address_holds_the_topic_the_filter_and_the_list(visit, model):
    page, topic = visit(model.result_), battery(model.result_)
    page.locator("#tree").get_by_text("price", exact=True).click()
    page.get_by_label("product", exact=True).select_option("A")
    page.locator("#tree").get_by_text(topic, exact=True).click()
    page.locator("#detail p .figure").last.click()
    listed = page.inner_text("#evidence")
    page.reload()
    assert page.inner_text("#evidence") == listed and "product: A" in listed
    page.go_back()
    expect(page.locator("#evidence")).to_be_hidden()
    expect(page.locator("#detail h2")).to_have_text(topic)
    page.go_back()
    page.go_back()
    expect(page.locator("#detail h2")).to_have_text("price")
    expect(page.locator("#totals")).not_to_contain_text("of 1,080")
    page.goto(page.url.partition("#")[0] + "#topic=none&list=issue&list=none&by+product=Z")
    expect(page.locator("#to-fix")).to_be_visible()


def test_a_finding_and_the_first_screen_are_copied_as_clean_text(visit, fitted):
    page, issue = visit(fitted.result_), fitted.result_.issues[0]
    page.evaluate("navigator.clipboard.writeText = async (text) => { window.copied = text }; 0")
    page.click("#copy-summary")
    summary = page.evaluate("copied")
    assert f"1. “{issue['issue']}” ({issue['group']}): {issue['reviews']} of 360 reviews" in summary
    assert f"Source: {DEMO.name}, 1 Jan 2025" in summary and str(DEMO.parent) not in summary
    page.locator("#to-fix .figure").first.click()
    page.click("#copy-finding")
    finding = page.evaluate("copied")
    assert finding.startswith(f"“{issue['issue']}”") and finding.count('\n- "') >= 1
    assert not re.search("Close|Copy|correct|undefined|null", summary + finding)


def test_a_list_keeps_its_close_in_sight_shuts_on_a_tap_outside_and_prints_whole(visit, fitted):
    page = visit(fitted.result_)
    page.set_viewport_size({"width": 390, "height": 700})
    page.locator("#totals .figure").first.click()
    page.locator("#evidence").evaluate("e => e.scrollTop = 9999")
    expect(page.locator("#close-evidence")).to_be_in_viewport(ratio=1)
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("main")).to_be_hidden()
    assert page.locator("#evidence blockquote:visible").count() > 100
    page.emulate_media(media="screen")
    page.mouse.click(195, 5)
    expect(page.locator("#evidence")).to_be_hidden()


def test_search_matches_words_from_their_start_in_any_order_and_phrases_in_quotes(visit, fitted):
    texts = [
        "The screen hangs.",
        "A poor exchange price.",
        "The battery drains.",
        "It will drain the battery.",
        "电池很差 battery",
    ]
    page = visit(fitted.transform(texts))
    counts = {
        "hang": 1,
        "drain battery": 2,
        "battery drain": 2,
        '"drain the battery"': 1,
        "“battery drain”": 0,
        '"the bat': 2,
        "(": 0,
    }
    for query, count in counts.items():
        page.fill("#search", query)
        expect(page.locator("#matches")).to_contain_text(f"is in {count} review")


def test_the_arrow_keys_stay_in_their_column_past_an_empty_cell(visit, fitted):
    texts = {
        "A": ["price", "screen", "lens"],
        "B": ["price", "lens"],
        "C": ["price", "screen", "lens"],
    }
    rows = [
        {"text": f"The {x} is awful.", "shop": shop} for shop, own in texts.items() for x in own
    ]
    page = visit(fitted.transform(rows, by="shop"))
    page.locator("#comparison button[title$=': B']").first.focus()
    for _ in range(page.locator("#comparison tr").count()):
        page.keyboard.press("ArrowDown")
        assert page.locator(":focus").get_attribute("title").endswith(": B")


def test_a_report_without_quotes_works(visit, fitted, monkeypatch):
    monkeypatch.setattr(fitted, "quotes", False)
    page = visit(result := fitted.transform(DEMO))
    assert tree_on(page) == tree_of(result)
    page.locator("#to-fix .figure").first.click()
    expect(page.locator("#evidence")).to_contain_text("This report has no quotations")
    assert not page.locator("blockquote").count()
