"""Corrections on the page: none is lost, and the rerun shows what the page did."""

import random
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import addml
from tests.helpers import DEMO, group_of, read_csv, spread_phrase, write_csv
from tests.report.pages import download, open_phrase, submit, tree_of, tree_on


def test_corrections_show_at_once_survive_a_reload_and_equal_the_rerun(visit, fitted, tmp_path):
    group = {row["phrase"]: row["group"] for row in fitted.groups_}
    page = visit(fitted.result_)
    open_phrase(page, "shipping")
    submit(page, "#move-to", "(top)")
    expect(page.locator("#detail .error").first).to_contain_text("Choose another name")
    submit(page, "#move-to", '=New, "odd"')
    open_phrase(page, "autofocus")
    page.get_by_role("button", name="Ignore phrase").click()
    page.fill("#search", "overpriced")
    submit(page, "#rename-to", "Money")
    submit(page, "#parent-to", "Buying")
    page.reload()
    page.fill("#search", "charger")
    submit(page, "#merge-into", group["menu"])
    page.get_by_role("button", name="Ignore group").click()
    page.click("#undo")
    page.fill("#search", "")
    page.locator("#tree").get_by_text("Picture and screen").click()
    submit(page, "#rename-to", "Looks")
    submit(page, "#parent-to", group["screen"])
    expect(page.locator("#detail .error").last).to_contain_text("cannot be its parent")

    shown, edits = tree_on(page), download(page, tmp_path / "edits.csv")
    assert shown["Money"][0] == "Buying" and shown[group["screen"]][0] == "Looks"
    rerun = addml.AspectModel().fit_transform(DEMO, edits=edits)
    assert tree_of(rerun) == shown and rerun.moved == []

    page = visit(rerun)
    expect(page.locator("#edit-count")).to_have_text("")
    expect(page.locator("#in-force")).to_contain_text("is now Money")
    page.locator("#in-force li", has_text="“autofocus” is ignored").get_by_role("button").click()
    assert '"autofocus","(auto)"' in download(page, edits).read_text("utf-8")
    assert "Money" in edits.read_text("utf-8")


@pytest.mark.parametrize("action", ["rename", "move"])
def test_the_page_and_the_command_agree_on_a_phrase_in_several_groups(
    action, visit, fine, tmp_path
):
    page, phrase = visit(fine.result_), spread_phrase(fine.result_)
    page.locator("#tree").get_by_text(group_of(fine.groups_)[phrase], exact=True).click()
    if action == "rename":
        submit(page, "#rename-to", "New name")
    else:
        page.locator("#detail .chips button", has_text=re.compile(rf"^{phrase}\W*\d")).click()
        expect(page.locator("#detail")).to_contain_text("of its mentions go there")
        submit(page, "#move-to", "overall")
    shown, edits = tree_on(page), download(page, tmp_path / "edits.csv")
    rerun = addml.AspectModel(groups=fine.groups).fit_transform(DEMO, edits=edits)
    assert tree_of(rerun) == shown != tree_of(fine.result_)
    assert tree_on(visit(rerun)) == shown


def test_the_page_loads_an_edits_file_or_says_why_not(visit, fitted, tmp_path):
    page = visit(fitted.result_)
    rows = [("Group", "Phrase", "Parent"), ("'=A;b", "Lens", "Kit")]
    page.set_input_files("#edits-file", write_csv(tmp_path / "e.csv", rows, delimiter=";"))
    expect(page.locator("#edit-count")).to_have_text("1 correction not yet downloaded.")
    assert tree_on(page)["=A;b"][0] == "Kit"
    page.set_input_files(
        "#edits-file", write_csv(tmp_path / "e.csv", [rows[0], ("Kit", "", "=A;b")])
    )
    expect(page.locator("#load-error")).to_contain_text("cycle")


def rerun_of(page, tmp_path, **options):
    edits = download(page, tmp_path / "edits.csv")
    return addml.AspectModel(**options).fit_transform(DEMO, edits=edits, earlier=tmp_path / "run")


# Each is what a form calls. `pick` takes one of a list by a seeded number.
ACTIONS = {
    "move": "move([pick(phrases, a)], name)",
    "ignore": "ignore([pick(phrases, a)])",
    "rename": "rename(pick([...tree.nodes.values()], a), name)",
    "hang": "setParent(pick(below(tree.root).slice(1), a), name)",
    "recode": "recode([pick(mentionsOf(tree.root), a)], name, { sentiment: pick(SENTIMENTS, b) })",
    "strike": "strike(pick(mentionsOf(tree.root), a))",
    "undo": "undo()",
}
TYPED = ["Room", "room", "KIT", "Kit", "top", "Top", "ignore", "[ignore]", "battery", "Other"]


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_give_the_same_tree_in_the_page_and_the_command(seed, visit, fitted, tmp_path):
    draws, page = random.Random(seed), visit(fitted.result_)
    for _ in range(2):
        for _ in range(9):
            known = draws.choice(sorted(tree_on(page)))
            name = draws.choice([known, known.upper(), draws.choice(TYPED), draws.choice(TYPED)])
            page.evaluate(
                "([name, a, b]) => { const pick = (all, x) => all[Math.floor(x * all.length)]; "
                f"{ACTIONS[draws.choice(sorted(ACTIONS))]} }}",
                [name, draws.random(), draws.random()],
            )
        shown, rerun = tree_on(page), rerun_of(page, tmp_path)
        assert tree_of(rerun) == shown == tree_on(visit(rerun))


def test_a_file_is_read_by_the_page_as_by_the_command(visit, fitted, tmp_path):
    rows = [("zoom", "Ignore", "", ""), ("cost", "PRICE", "", ""), ("menu", "top", "Top", "")]
    rows += [("", "Stiff", "", "the buttons are stiff")]
    edits = write_csv(tmp_path / "e.csv", [("Phrase", "Group", "Parent", "Sentence"), *rows])
    page = visit(fitted.result_)
    page.set_input_files("#edits-file", edits)
    expect(page.locator("#tree")).to_contain_text("PRICE")
    assert tree_on(page) == tree_of(addml.AspectModel().fit_transform(DEMO, edits=edits))
    page.set_input_files("#edits-file", edits)
    expect(page.locator("#load-error")).to_contain_text("in force already")
    page.set_input_files("#edits-file", write_csv(edits, [("phrase", "group"), ("yak", "Fur")]))
    expect(page.locator("#load-error")).to_contain_text("No count changed")


def test_a_topic_is_split_by_phrases_an_issue_a_search_and_one_sentence(visit, fitted, tmp_path):
    page = visit(fitted.result_)
    open_phrase(page, "charger")
    page.locator("#detail .chips button[aria-pressed=false]").first.click()
    expect(page.locator("#detail")).to_contain_text("Move 2 phrases to")
    submit(page, "#move-to", "Power")
    page.fill("#search", "")
    page.locator("#to-fix .figure").first.click()
    submit(page, "#new-topic", "Worst")
    page.fill("#search", "wedding")
    page.locator("#matches button").click()
    submit(page, "#new-topic", "Occasions")
    page.locator("#praise td .figure").first.click()
    page.locator("#evidence .correct").first.click()
    assert Axe().run(page).violations_count == 0, Axe().run(page).generate_report()
    page.select_option("#evidence select", "negative")
    submit(page, "#evidence blockquote input", "Sarcasm")
    expect(page.locator("#evidence")).to_contain_text("corrected: Sarcasm")
    page.keyboard.press("Escape")

    shown = tree_on(page)
    assert shown["Worst"][2] == fitted.result_.issues[0]["reviews"]
    assert shown["Occasions"][1] and shown["Sarcasm"][2] and shown["Power"][1]
    assert tree_of(rerun_of(page, tmp_path)) == shown


def test_doubtful_sentences_are_checked_with_one_key_each(visit, fitted, tmp_path):
    page = visit(fitted.result_)
    page.click("#check")
    assert Axe().run(page).violations_count == 0, Axe().run(page).generate_report()
    asked = []
    for key in "y1fxsyu":
        asked.append(page.inner_text("#checking blockquote p"))
        page.keyboard.press(key)
    assert page.inner_text("#checking blockquote p") == asked[-2]
    page.keyboard.press("Escape")
    shown, rerun = tree_on(page), rerun_of(page, tmp_path)
    rows = read_csv(tmp_path / "edits.csv")
    assert [row["sentence"] for row in rows] == asked[:4] and rows[3]["group"] == "(ignore)"
    assert tree_of(rerun) == shown != tree_of(fitted.result_)


def test_no_correction_is_lost_between_tabs_or_to_a_rerun(visit, fitted, tmp_path):
    page = visit(fitted.result_)
    (other := page.context.new_page()).goto(page.url)
    for tab, phrase in ((page, "lens"), (other, "menu")):
        open_phrase(tab, phrase)
        submit(tab, "#move-to", f"New {phrase}")
    expect(page.locator("#edit-count")).to_have_text("2 corrections not yet downloaded.")
    rerun = rerun_of(page, tmp_path)
    page.click("#undo")
    open_phrase(page, "charger")
    submit(page, "#move-to", "New charger")

    page = visit(rerun)
    expect(page.locator("#in-force li:has(.pending)")).to_contain_text(["New charger"])
    groups = group_of(rerun_of(page, tmp_path).groups)
    assert {group for group in groups.values() if "New" in group} == {"New lens", "New charger"}


def test_a_double_click_settles_one_doubt(visit, fine):
    page = visit(fine.result_)
    assert page.locator("#doubts li").count() > 1
    page.locator("#doubts li").first.get_by_role("button", name="Keep").dblclick()
    expect(page.locator("#edit-count")).to_contain_text("1 correction not")
