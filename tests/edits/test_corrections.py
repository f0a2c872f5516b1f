"""Edits change what they name, and nothing else."""

import pytest

import addml
from tests.helpers import DEMO, group_of, read_csv, spread_phrase, write_csv


def edited(rows, **options):
    table = [dict(zip(("phrase", "group", "parent"), (*row, "")[:3], strict=True)) for row in rows]
    return addml.AspectModel(**options).fit(DEMO, edits=table).result_


def groups_of(result):
    return {row["phrase"]: row["group"] for row in result.groups}


def parents_of(result):
    return {row["topic"]: row["parent"] for row in result.by_topic}


@pytest.fixture
def seen(fitted):
    return groups_of(fitted.result_), parents_of(fitted.result_)


def members(groups, name):
    return [phrase for phrase, group in groups.items() if group == name]


@pytest.mark.parametrize("phrase", ["screen", "excellent product"])
def test_a_rename_keeps_the_groups_place_and_changes_nothing_else(seen, phrase):
    groups, parents = seen
    old = groups[phrase]
    result = edited((each, "New name") for each in members(groups, old))

    def renamed(name):
        return "New name" if name == old else name

    assert groups_of(result) == {each: renamed(group) for each, group in groups.items()}
    assert parents_of(result) == {renamed(node): renamed(above) for node, above in parents.items()}
    assert result.moved == []


def test_a_move_a_merge_an_ignore_and_a_parent_change_only_what_they_name(seen):
    groups, _ = seen
    merged = members(groups, groups["delivery"])
    rows = [("charger", "In the box"), ("cost", groups["screen"]), ("menu", "(ignore)")]
    rows += [(phrase, groups["price"]) for phrase in merged] + [("", groups["screen"], "Kit")]
    result = edited(rows)
    expected = (
        groups
        | dict.fromkeys(merged, groups["price"])
        | {"charger": "In the box", "cost": groups["screen"]}
    )
    del expected["menu"]
    assert groups_of(result) == expected and result.moved == []
    assert parents_of(result)[groups["screen"]] == "Kit"


def test_a_rename_leaves_its_phrases_mentions_in_other_groups_where_they_are(fine):
    groups = groups_of(fine.result_)
    old = groups[spread_phrase(fine.result_)]
    result = edited(((each, "New name") for each in members(groups, old)), groups=fine.groups)
    expected = ["New name" if m["group"] == old else m["group"] for m in fine.mentions_]
    assert [m["group"] for m in result.mentions] == expected


def test_a_move_takes_all_of_a_phrases_mentions_and_no_others_also_in_apply(fine):
    phrase = spread_phrase(fine.result_)
    (forms,) = (each for each in fine.result_._analysis.mentions.forms if phrase in each)
    model = addml.AspectModel(groups=fine.groups).fit(DEMO, edits={phrase: "overall"})
    expected = ["overall" if m["phrase"].lower() in forms else m["group"] for m in fine.mentions_]
    for mentions in (model.mentions_, model.transform(DEMO).mentions):
        assert [m["group"] for m in mentions] == expected


@pytest.mark.parametrize("renames", [False, True])
@pytest.mark.parametrize("topics", [None, ["Price", "Reliability"]])
def test_other_stays_merged_in_apply(topics, renames, fitted, tmp_path):
    model = addml.AspectModel(groups=None if topics else 6)
    groups = groups_of(before := model.fit_transform(DEMO, topics=topics))
    old = next(group for group in groups.values() if group not in ("overall", "other"))
    new, merged = "Rest" if renames else old, {old, "other"}
    edits = dict.fromkeys(members(groups, "other") + members(groups, old) * renames, new)
    model.fit(DEMO, topics=topics, edits=edits).save(tmp_path)
    expected = [new if m["group"] in merged else m["group"] for m in before.mentions]
    assert "other" in groups.values() and [m["group"] for m in model.mentions_] == expected
    assert model.result_._analysis.topics.taxonomy.other is None
    loaded = addml.load(tmp_path)
    assert loaded.transform(DEMO).mentions == model.mentions_
    soup = loaded.transform(["The soup was too salty."] * 9)
    assert {m["group"] for m in soup.mentions} == {new} and soup.new_themes == []


def test_a_name_in_another_case_means_that_group_and_a_groups_first_phrase_does_not(seen):
    groups, _ = seen
    leaders = {group: phrase for phrase, group in reversed(groups.items())}
    first = next(phrase for phrase in leaders.values() if phrase not in map(str.lower, leaders))
    after = groups_of(edited([("cost", "PRICE"), ("zoom", first)]))
    assert after["price"] == "PRICE" and members(after, first) == ["zoom"]


def test_a_new_name_takes_a_group_or_a_heading_along_and_one_in_use_merges(seen, fitted):
    groups, parents = seen
    price, screen, heading = groups["price"], groups["screen"], parents[groups["screen"]]
    new = {price: "Money", groups["delivery"]: "Money", heading: "Looks"}
    rows = [{"group": old, "rename": name} for old, name in new.items()]
    result = addml.AspectModel().fit_transform(DEMO, edits=rows)
    expected = [new.get(m["group"], m["group"]) for m in fitted.mentions_]
    assert [m["group"] for m in result.mentions] == expected
    assert parents_of(result)[screen] == "Looks"


def test_many_moves_teach_and_each_follower_is_listed(seen, command, tmp_path):
    groups, _ = seen
    kit = ["screen", "photos", "zoom", "lens", "buttons", "menu", "battery", "charger"]
    buying = ["price", "delivery", "customer service", "overpriced", "packaging"]
    rows = [("phrase", "group"), *((p, "Kit") for p in kit), *((p, "Buying") for p in buying)]
    edits = write_csv(tmp_path / "edits.csv", rows)
    status, out, _ = command("group", DEMO, "--out", tmp_path, "--edits", edits)
    after = {row["phrase"]: row["group"] for row in read_csv(tmp_path / "groups.csv")}
    assert status == 0 and after["cost"] == "Buying"
    moved = edited(rows[1:]).moved
    for row in moved:
        assert (groups[row["phrase"]], after[row["phrase"]]) == (row["was"], row["now"])
        assert row in moved[40:] or f"{row['phrase']}: {row['was']} -> {row['now']}" in out
    assert "cost" in {row["phrase"] for row in moved}
    assert after["excellent product"] == "overall"


@pytest.fixture
def rerun(command, fitted, tmp_path):
    """Runs into one folder, with these rows as edits. Gives each phrase's group, and the log."""

    def run(*rows, flags=()):
        edits = write_csv(tmp_path / "e.csv", [("phrase", "group"), *rows])
        flags = *flags, *["--edits", edits] * bool(rows)
        status, _, said = command("group", DEMO, "--out", tmp_path / "run", *flags)
        assert status == 0, said
        return group_of(read_csv(tmp_path / "run" / "groups.csv")), said

    return run


def test_corrections_stay_in_force_until_they_are_changed_or_taken_back(rerun, fitted, tmp_path):
    plain = group_of(fitted.groups_)
    rerun(("lens", "Glass"), ("zoom", "Reach"))
    groups, said = rerun(("menu", "Panels"), ("zoom", "Far"))
    assert groups == plain | {"lens": "Glass", "menu": "Panels", "zoom": "Far"}
    assert "Kept from the earlier run: 1 correction" in said and "Warning" not in said
    assert rerun(("lens", "(auto)"))[0] == plain | {"menu": "Panels", "zoom": "Far"}
    assert not list((tmp_path / "run").glob("earlier-*"))

    assert rerun(flags=["--fresh"])[0] == plain
    groups, _ = rerun(flags=["--edits", tmp_path / "run" / "earlier-edits-1.csv"])
    assert groups == plain | {"menu": "Panels", "zoom": "Far"}


def test_a_codebook_stays_in_force_until_a_count_is_asked_for(rerun, tmp_path):
    topics = write_csv(
        tmp_path / "t.csv", [("topic", "examples"), ("Glass", "lens"), ("Cost", "price")]
    )
    coded, _ = rerun(flags=["--topics", topics])
    assert rerun()[0] == coded and coded["lens"] == "Glass"
    assert rerun(flags=["--groups=5"])[0]["lens"] != "Glass"
    assert rerun(flags=["--topics", tmp_path / "run" / "earlier-topics-1.csv"])[0] == coded


def test_apply_replaces_an_apply_but_no_trained_model(fitted, saved, command, tmp_path):
    fitted.save(tmp_path / "trained")
    status, _, err = command("apply", saved, DEMO, "--out", tmp_path / "trained")
    assert status == 2 and "holds a trained model" in err
    with pytest.raises(addml.InputError, match="holds a trained model"):
        fitted.transform(DEMO).save(tmp_path / "trained")
    for _ in range(2):
        assert command("apply", saved, DEMO, "--out", tmp_path / "applied")[0] == 0
