import datetime
import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import addml
from addml.report import rendering
from tests.helpers import DEMO
from tests.report.pages import open_phrase, submit, tree_of, tree_on


def test_the_first_screen_shows_the_tables_numbers_and_is_accessible(visit, fitted):
    page, result = visit(fitted.result_), fitted.result_
    expect(page.locator("#to-fix tbody tr").first).to_be_in_viewport()
    faults = [row for row in result.issues if row["sentiment"] == "negative" and not row["wish"]]
    shown = page.locator("#to-fix tbody tr").all_inner_texts()
    for text, row in zip(shown, faults[:10], strict=True):
        assert text.split()[:-3] == f"“{row['issue']}” {row['group']} {row['reviews']}".split()
    expect(page.locator("#to-fix")).to_contain_text("association, not cause")

    assert tree_on(page) == tree_of(result)
    leaves = [row for row in result.by_topic if not row["includes_children"]]
    first = max(leaves, key=lambda row: row["rating_cost"] or 0)
    row = page.locator("#complaints tbody tr").first
    for text in (first["topic"], str(first["criticising"]), f"{first['rating_cost']:.2f}"):
        expect(row).to_contain_text(text)
    assert Axe().run(page).violations_count == 0, Axe().run(page).generate_report()
    row.locator("td .figure").first.click()
    assert Axe().run(page).violations_count == 0, Axe().run(page).generate_report()


def test_a_phone_shows_each_issues_cost_and_every_panel_has_its_quotations(visit, fitted):
    page = visit(fitted.result_)
    page.set_viewport_size({"width": 390, "height": 700})
    for cost in (page.locator(f"#{x} tbody td:last-child").first for x in ("to-fix", "complaints")):
        assert cost.bounding_box()["x"] + cost.bounding_box()["width"] <= 390
    for topic in page.locator("#tree .link").all():
        topic.dispatch_event("click")
        assert page.locator("#detail blockquote").count()
        assert "[object" not in page.inner_text("#detail")


def test_wishes_and_urgent_sentences_have_lists_of_their_own(visit, fitted):
    fire = "The battery caught fire and burned my hand."
    page = visit(fitted.transform([fire, *["Please add a dark mode."] * 9, "The lid leaks."]))
    expect(page.locator("#wishes tbody tr")).to_contain_text(["Please add a dark mode"])
    expect(page.locator("#to-fix")).not_to_contain_text("dark mode")
    expect(page.locator("#urgent")).to_contain_text("in 10 of such reviews")
    page.get_by_role("button", name="Read all 1").click()
    expect(page.locator("#evidence blockquote")).to_contain_text([fire])


def test_every_number_opens_its_sentences(visit, fitted):
    page = visit(fitted.result_)
    topic = page.locator("#comparison tbody .link").last.inner_text()
    critics = [
        row
        for row in fitted.result_.by_review
        if row["segment"] == "Model A" and topic in row["criticised"].split("; ")
    ]
    page.get_by_title(f"Read: Criticism of {topic}: Model A", exact=True).click()
    expect(page.locator("#evidence")).to_contain_text(f"{len(critics)} review")
    while page.get_by_role("button", name="More", exact=True).is_visible():
        page.get_by_role("button", name="More", exact=True).click()
    facts = page.locator("#evidence blockquote small").all_inner_texts()
    assert sorted(fact.removesuffix(" · whole review") for fact in facts) == sorted(
        f"rated {row['rating']} · Model A · review {row['review']}" for row in critics
    )
    page.keyboard.press("Escape")
    expect(page.locator("#evidence")).to_be_hidden()
    issue = fitted.result_.issues[0]
    page.locator("#to-fix .figure").first.click()
    expect(page.locator("#evidence-title")).to_have_text(f"“{issue['issue']}”")
    expect(page.locator("#evidence")).to_contain_text(f"{issue['reviews']} of 360 reviews")


def test_search_finds_sentences_that_hold_no_opinion(visit, fitted, reviews):
    page = visit(fitted.result_)
    page.fill("#search", "Wedding")
    count = sum("wedding" in review["text"] for review in reviews)
    page.locator("#matches").get_by_text(f"{count} reviews").click()
    expect(page.locator("#evidence mark").first).to_have_text("wedding")


def test_the_keyboard_has_short_paths(visit, fitted):
    page = visit(fitted.result_)
    open_phrase(page, "zoom")
    page.keyboard.press("Escape")
    expect(page.locator("#move-to")).to_have_count(0)
    page.get_by_role("button", name="Ignore group").click()
    page.reload()
    page.keyboard.press("Tab")
    expect(page.locator("#download")).to_be_focused()
    page.fill("#search", "")
    page.keyboard.press("Tab")
    names = page.locator("#tree .link").all_inner_texts()
    after = names[names.index(page.locator(":focus").inner_text()) + 1]
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#detail h2")).to_contain_text(after)
    stops = "all => all.filter((e) => e.tabIndex >= 0).length"
    assert page.locator("button:visible, input:visible").evaluate_all(stops) < 45


def test_a_long_trend_is_whole_in_print_and_keeps_its_row_names_on_a_phone(visit, fitted, reviews):
    days = (
        datetime.date(2023, 1, 1) + datetime.timedelta(int(2.5 * i)) for i in range(len(reviews))
    )
    page = visit(
        fitted.transform([r | {"date": d} for r, d in zip(reviews, days, strict=True)], by="date")
    )
    expect(page.locator("#detail .chart")).to_contain_text("Reviews that criticise it")
    page.locator("#detail .columns button").first.click()
    expect(page.locator("#evidence-title")).to_contain_text("2023-Q1")
    page.keyboard.press("Escape")
    page.set_viewport_size({"width": 390, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator("#detail .columns button").first.bounding_box()["width"] >= 44
    page.locator("#comparison .scroll").first.evaluate(
        "e => { e.scrollIntoView(); e.scrollLeft = 999 }"
    )
    expect(page.locator("#comparison tbody th").first).to_be_in_viewport(ratio=0.9)

    page.locator("#tree .fold").first.click()
    page.set_viewport_size({"width": 680, "height": 900})
    page.emulate_media(media="print")
    expect(page.locator("#tree .row:visible")).to_have_count(page.locator("#tree .row").count())
    months = page.locator("#comparison thead th:not(:first-child)")
    edges = months.evaluate_all("all => all.map((e) => e.getBoundingClientRect().right)")
    assert len(edges) == 10 and max(edges) <= 680


def test_review_text_stays_text(visit, tiny):
    nasty = "😀 </script><script>alert(1)</script> <img src=x onerror=alert(1)> {{7*7}} <!--"
    rows = [
        {"sentence": f"{nasty} good {p}", "phrase": p, "shop": nasty, "polarity": -1}
        for p in ("<b>x</b>", "__proto__")
    ]
    model = addml.AspectModel(encoder=tiny, finder="rules", groups=1)
    page = visit(model.fit_transform(rows, by="shop"))
    page.locator("#complaints td .figure").first.click()
    expect(page.locator("#evidence blockquote").first).to_contain_text(nasty)
    assert sorted(page.locator("#evidence mark").all_inner_texts()) == ["<b>x</b>", "__proto__"]
    assert page.locator("img, blockquote b").count() == 0 and page.locator("script").count() == 2


def test_apply_shows_what_rose(visit, fitted):
    page = visit(fitted.transform(["The price is awful."] * 20))
    price = next(row["group"] for row in fitted.groups_ if row["phrase"] == "price")
    expect(page.locator("#changes tbody tr", has_text=price).last).to_contain_text("100.0%")


def test_suggested_topics_show_and_other_is_no_highlight(visit, fitted):
    page = visit(addml.AspectModel().fit_transform(DEMO, topics=["Reliability", "Price"]))
    expect(page.locator("#complaints tbody tr")).to_have_count(2)
    expect(page.locator("#detail .recurring li").first).to_contain_text(
        re.compile("working.*” and the like")
    )
    expect(page.locator("#suggestions")).to_contain_text("picture quality")


def test_a_page_that_holds_a_sample_says_so_and_keeps_its_counts_exact(
    visit, by_rules, monkeypatch
):
    monkeypatch.setattr(rendering, "MOST_BYTES", 150_000)
    page = visit(by_rules.result_)
    assert (
        len(rendering.render(by_rules.result_._analysis, by_rules.result_._findings).encode())
        <= 150_000
    )
    expect(page.locator("#notes")).to_contain_text("random sample")
    assert tree_on(page) == tree_of(by_rules.result_)
    open_phrase(page, "lens")
    submit(page, "#move-to", "Glass")
    expect(page.locator("#tree .row", has_text="Glass")).to_contain_text("≈")


def test_the_report_stays_under_5_mb(tiny, tmp_path):
    phrases = [f"{'字' * 150}{i}" for i in range(2100)]
    rows = [
        {"sentence": f"{'<' * 300} {p} {'<' * 300}", "phrase": p, "start": 301} for p in phrases
    ]
    recipe = addml.Config(finder="rules", encoder=tiny, steps=0, window=1)
    addml.AspectModel(recipe=recipe).fit(rows).save(tmp_path)
    assert 2_000_000 < (tmp_path / "report.html").stat().st_size < 5_000_000
