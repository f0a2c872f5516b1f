"""The figures: one way of counting, effects on the rating, and flags."""

import re

import numpy as np
import pytest
from scipy import stats

import addml
from addml.report.segments import segments
from addml.report.statistics import flag_differences
from tests.helpers import read_csv

PARTS = "lens screen battery price menu charger zoom delivery".split()


def simulated(seed, count=900, length=None):
    """Mentions in which criticising the lens costs two stars, and often comes with the menu."""
    random, rows = np.random.default_rng(seed), []
    for review in range(count):
        size = length or random.integers(1, 6)
        judged = {part: random.random() < 0.4 for part in random.choice(PARTS, size, replace=False)}
        if judged.get("lens") and random.random() < 0.6:
            judged["menu"] = True
        rating = 4.5 - 2 * judged.get("lens", False) + random.normal(0, 0.3)
        rows += [
            {"review": review, "sentence": f"so the {part} is as it is", "phrase": part}
            | {"polarity": -1 if bad else 1, "rating": round(rating, 2), "half": review % 2}
            for part, bad in judged.items()
        ]
    return rows


@pytest.fixture(scope="module")
def model(tiny):
    options = {"encoder": tiny, "finder": "rules", "recipe": "untrained", "groups": len(PARTS)}
    return addml.AspectModel(**options).fit(simulated(0), by="half")


def flagged(result):
    findings = result._findings
    return {findings.nodes[i].name for i in np.flatnonzero(findings.comparison.flags.any(axis=1))}


def test_the_tables_and_the_terminal_agree_and_can_be_rebuilt(pretrained, reviews, tmp_path):
    pretrained.save(tmp_path)
    by_review, by_topic = read_csv(tmp_path / "by-review.csv"), read_csv(tmp_path / "by-topic.csv")
    assert list(by_review[0])[:6] == "review rating segment praised criticised text".split()
    assert [(r["review"], r["rating"], r["segment"]) for r in by_review] == [
        (r["id"], r["rating"], r["product"]) for r in reviews
    ]

    def below(name):
        return {name}.union(*(below(row["topic"]) for row in by_topic if row["parent"] == name))

    for row in by_topic:
        names = below(row["topic"])
        columns = {"reviews": "mentioned", "praising": "praised", "criticising": "criticised"}
        for total, column in columns.items():
            assert int(row[total]) == sum(
                bool(names & set(r[column].split("; "))) for r in by_review
            )
        mentions = [m for m in pretrained.mentions_ if m["group"] in names]
        assert int(row["criticising"]) == len(
            {m["review"] for m in mentions if m["sentiment"] == "negative"}
        )
        share = [float(row[f"criticising_share{end}"]) for end in ("_low", "", "_high")]
        assert share == sorted(share) and share[1] == round(
            int(row["criticising"]) / len(reviews), 4
        )
        if int(row["reviews"]) >= 30:  # the terminal has the largest
            line = "{reviews} +{praising} +{criticising} +".format(**row) + re.escape(row["topic"])
            assert re.search(line + r" \+" * (len(names) > 1), str(pretrained.result_))
    assert [row["topic"] for row in pretrained.result_.by_topic] == [r["topic"] for r in by_topic]


def test_an_effect_allows_for_the_other_topics_and_matches_least_squares(model):
    rows = {row["topic"]: row for row in model.result_.by_topic}
    assert rows["lens"]["rating_effect_low"] < -2 < rows["lens"]["rating_effect_high"] < -1.9
    assert rows["menu"]["rating_effect_low"] < 0 < rows["menu"]["rating_effect_high"]
    assert str(model.result_).partition("What hurts, by topic\n")[2].startswith("  lens")

    reviews = model.result_.by_review
    columns = [
        ("criticised", "lens"),
        *((s, p) for s in ("criticised", "praised") for p in PARTS[1:]),
    ]
    x = np.array(
        [[1, *(part in row[side].split("; ") for side, part in columns)] for row in reviews], float
    )
    y = np.array([row["rating"] for row in reviews])
    solver = np.linalg.pinv(x)
    error = np.linalg.norm(solver[1] * (y - x @ solver @ y)) * np.sqrt(
        len(y) / (len(y) - x.shape[1])
    )
    assert rows["lens"]["rating_effect"] == pytest.approx(solver[1] @ y, abs=1e-4)
    assert rows["lens"]["rating_effect_high"] == pytest.approx(
        solver[1] @ y + 1.963 * error, abs=2e-4
    )


def test_random_halves_flag_nothing_and_a_planted_complaint_is_flagged(model):
    assert sum(len(flagged(model.transform(simulated(seed)))) for seed in range(1, 5)) <= 1
    rows = [row for row in simulated(5, 3000) if row["phrase"] != "price" or row["review"] % 7 == 0]
    first = {row["review"]: row for row in rows}
    planted = {"sentence": "price bad", "phrase": "price", "polarity": -1}
    rows += [first[review] | planted for review in first if review % 30 == 1]
    result = model.transform(rows)
    assert "price" in flagged(result) and not flagged(result) & (set(PARTS) - {"price"})


def test_shorter_reviews_are_no_fall_but_fewer_complaints_are(model):
    shorter = model.transform(simulated(6, length=2)).by_topic
    assert all(row["criticising_share"] < row["earlier_criticising_share"] for row in shorter[:3])
    assert "fell" not in {row["change"] for row in shorter}
    mended = [row | {"polarity": 1} if row["phrase"] == "screen" else row for row in simulated(7)]
    changes = {row["topic"]: row["change"] for row in model.transform(mended).by_topic}
    assert [part for part in PARTS if changes[part]] == ["screen"] and changes["screen"] == "fell"


@pytest.mark.parametrize(
    ("critics", "reviews"), [(1, 25), (3, 25), (4, 25), (6, 25), (0, 300), (40, 900)]
)
def test_one_band_and_one_comparison_is_fishers_exact_test(critics, reviews):
    table = [[critics, reviews - critics], [60, 1940]]
    chance = 2 * min(stats.fisher_exact(table, side).pvalue for side in ("less", "greater"))
    counts = [[[critics]]], [[reviews]], [[critics + 60]], [reviews + 2000]
    assert bool(flag_differences(*map(np.array, counts))) == (chance <= 0.05)


def test_apply_remembers_the_column_unless_told_otherwise(model):
    rows = simulated(8, 20)
    assert model.transform(rows).by_review[1]["segment"] == "1"
    assert model.transform(rows, by="").by_review[1]["segment"] == ""
    lacking = [{key: value for key, value in row.items() if key != "half"} for row in rows]
    assert model.transform(lacking).by_review[1]["segment"] == ""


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
