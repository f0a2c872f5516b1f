"""Edits that speak of sentences. The reviews here are synthetic."""

import pytest
from sklearn.base import clone

import addml
from addml.edits.codes import Code, Spot, decide, overruled
from addml.edits.coding_question import sentence_id
from tests.helpers import DEMO, write_csv

STIFF, BOTH = "The buttons are stiff.", "The lid is loose and the lid is ugly."


def table(result):
    return [
        (m["review"], m["sentence"], m["start"], m["group"], m["sentiment"], m["issue"])
        for m in result.mentions
    ]


def differences(before, after):
    """The rows of mentions that went, and those that came."""
    a, b = table(before), table(after)
    return [x for x in a if x not in b], [x for x in b if x not in a]


@pytest.mark.parametrize(
    ("row", "now"),
    [
        ({"group": "Keys", "sentiment": ""}, [("Keys", "negative")]),
        ({"group": "Keys", "sentiment": "Positive"}, [("Keys", "positive")]),
        ({"phrase": "buttons", "group": "(ignore)"}, []),
        ({"group": "ignore"}, []),
    ],
)
def test_one_row_changes_one_sentence_also_in_apply(row, now, fitted, tmp_path):
    model = addml.AspectModel().fit(DEMO, edits=[row | {"sentence": "the buttons are STIFF"}])
    went, came = differences(fitted.result_, model.result_)
    assert {x[1] for x in went} == {STIFF} and [x[3:5] for x in came] == now * len(went)
    model.save(tmp_path)
    assert table(addml.load(tmp_path).transform(DEMO)) == table(model.result_)
    assert sum(row["mentions"] for row in model.groups_) == len(model.mentions_)


@pytest.mark.parametrize("model", ["fitted", "by_rules"])
def test_a_row_adds_a_missed_opinion(model, request, reviews):
    model = request.getfixturevalue(model)
    before = model.result_
    sentence = next(x for r in reviews for x in r["text"].split(". ") if "wedding" in x)
    row = {"sentence": sentence, "phrase": "wedding", "group": "Uses", "sentiment": "positive"}
    went, came = differences(before, clone(model).fit_transform(DEMO, edits=[row]))
    assert not went and {x[3:5] for x in came} == {("Uses", "positive")}
    assert len(came) == sum(sentence.strip(".") in r["text"] for r in reviews)


def test_a_code_takes_the_occurrence_at_its_start_or_the_next_in_turn():
    found = [Spot(BOTH, 4, 7), Spot(BOTH, 25, 28)]

    def taken(*codes):
        return [(x.code.group, x.found) for x in decide(codes, [BOTH], found, lambda *_: 0)]

    assert taken(Code(BOTH, "lid", "Looks", start=25)) == [("Looks", 1)]
    assert taken(*(Code(BOTH, "LID", x) for x in "ABC")) == [("A", 0), ("B", 1), ("C", None)]
    assert taken(Code(BOTH, "", "(ignore)"), Code(BOTH, "lid", "A")) == [("A", 0), ("(ignore)", 1)]


def test_a_later_code_overrules_what_it_speaks_of():
    lid, ugly = Code(BOTH, "lid", "Lid"), Code(BOTH, "ugly", "Looks")
    praised = Code(BOTH.upper(), "lid", "", "positive")
    assert overruled([lid, ugly], [praised]) == [ugly, praised._replace(group="Lid")]
    assert overruled([lid, ugly], [Code(BOTH, "", "All")]) == [Code(BOTH, "", "All")]


def test_a_coded_survey_gives_each_of_an_answers_codes_its_opinion(hub, reviews, tmp_path):
    hub()
    answer = "Sadly, the battery died in a day. The screen, though, is lovely."
    rows = [("Sentence", "Theme"), (answer, "Display"), (answer, "Battery life"), ("Uncoded.", "")]
    texts = [answer, *(review["text"] for review in reviews[:60])]
    result = addml.AspectModel().fit_transform(texts, edits=write_csv(tmp_path / "e.csv", rows))
    coded = {(m["group"], m["sentiment"]) for m in result.mentions if m["sentence"] in answer}
    assert coded == {("Battery life", "negative"), ("Display", "positive")}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"sentence": STIFF, "phrase": "lens", "group": "A"}, "'lens' is not in the sentence"),
        ({"sentence": STIFF, "group": "A", "sentiment": "cross"}, "the sentiment is 'cross'"),
        ({"sentence": "", "phrase": "lens", "group": "A", "sentiment": "neg"}, "give the sentence"),
    ],
)
def test_a_row_that_cannot_be_used_is_named(row, message):
    with pytest.raises(addml.InputError, match=message):
        addml.AspectModel().fit(DEMO, edits=[row])


def test_an_example_gathers_the_mentions_that_say_so_and_lists_them(hub, reviews, tmp_path):
    hub()
    alike = ["The strap snapped in a week.", "Its shoulder strap tore off.", "The strap broke."]
    texts = [*alike, "I love the strap.", *(review["text"] for review in reviews[:120])]
    model = addml.AspectModel().fit(
        texts, edits=[{"sentence": "my neck strap has ripped", "group": "Torn"}]
    )
    assert {m["sentence"] for m in model.mentions_ if m["group"] == "Torn"} == set(alike)
    assert {move["sentence"] for move in model.result_.moved} == set(alike)
    assert f'-> Torn: "{alike[0]}"' in str(model.result_)
    model.save(tmp_path)
    later = addml.load(tmp_path).transform(["The strap has torn.", "The price is high."])
    assert {m["sentence"] for m in later.mentions if m["group"] == "Torn"} == {
        "The strap has torn."
    }


def test_a_code_takes_its_own_row_of_a_table_of_mentions(tiny):
    rows = [
        {"review": 1, "sentence": "Great battery, bad screen", "phrase": x}
        for x in ("battery", "screen")
    ]
    edits = [rows[0] | {"group": "Power"}]
    result = addml.AspectModel(encoder=tiny, finder="rules").fit_transform(rows, edits=edits)
    assert [m["group"] == "Power" for m in result.mentions] == [True, False]


def test_a_person_overrules_a_models_codes_in_every_later_run(hub, tmp_path):
    hub()

    def groups_after(edits=None):
        result = addml.AspectModel().fit_transform(DEMO, edits=edits, earlier=tmp_path)
        result.save(tmp_path)
        return {m["group"] for m in result.mentions if m["sentence"] == STIFF}

    assert groups_after(f"Here:\n{sentence_id(STIFF)} | buttons | Keys | negative |") == {"Keys"}
    assert groups_after({"buttons": "Mine"}) == {"Mine"}
    assert groups_after([{"sentence": STIFF, "group": "(ignore)"}]) == groups_after() == set()
