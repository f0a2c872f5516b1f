"""The figures: one way of counting, effects on the rating, and flags."""

import datetime
import re
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse, stats

import addml
from addml.corpus.dates import read_dates
from addml.report.segments import periods
from addml.report.statistics import flag_differences, rating_effects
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
    return {
        findings.nodes[i].name for i in np.flatnonzero(findings.comparisons[0].flags.any(axis=1))
    }


def test_the_tables_and_the_terminal_agree_and_can_be_rebuilt(fitted, reviews, tmp_path):
    fitted.save(tmp_path)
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
        mentions = [m for m in fitted.mentions_ if m["group"] in names]
        assert int(row["criticising"]) == len(
            {m["review"] for m in mentions if m["sentiment"] == "negative"}
        )
        share = [float(row[f"criticising_share{end}"]) for end in ("_low", "", "_high")]
        assert share == sorted(share) and share[1] == round(
            int(row["criticising"]) / len(reviews), 4
        )
        if int(row["reviews"]) >= 30:  # the terminal has the largest
            line = "{reviews} +{praising} +{criticising} +".format(**row) + re.escape(row["topic"])
            assert re.search(line + r" \+" * (len(names) > 1), str(fitted.result_))
    assert [row["topic"] for row in fitted.result_.by_topic] == [r["topic"] for r in by_topic]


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
        solver[1] @ y + 1.963 * error, abs=1e-3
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
        (["2024-01-31", "2024-12-01T10:00:00Z"], ("2024-Q1", "2024-Q4")),
        (["31-Jul-18", "Reviewed on August 2, 2018"], ("2018-07-31", "2018-08-02")),
        (["13/01/2020", "01/02/2020"], ("2020-01-13", "2020-02-01")),
        (["1400000000", "1700000000"], ("2014", "2023")),
    ],
)
def test_dates_become_periods(values, labels):
    found = periods(read_dates("", "date", {"date": values}, None))
    assert tuple(found.labels[i] for i in found.of) == labels


def test_periods_are_coarser_where_reviews_are_few_and_an_empty_one_keeps_its_place():
    def labels(each_month):
        months = [f"{2023 + n // 12}-{n % 12 + 1:02}-15" for n in range(24) if n // 3 != 2]
        return periods(read_dates("", "date", {"date": months * each_month}, None)).labels

    assert len(labels(30)) == 24 and labels(10)[1:4] == ["2023-Q2", "2023-Q3", "2023-Q4"]


@pytest.mark.parametrize("critics", [5, 10, 60])
@pytest.mark.parametrize("theirs", [[6, 2, 1, 0.5, 0.5], [2, 2, 2, 2, 2], [1, 0.5, 1, 2, 5.5]])
def test_an_effects_interval_holds_for_few_critics(critics, theirs):
    random, stars, trials = np.random.default_rng(critics), np.arange(1, 6), 400
    theirs, others = np.array(theirs) / 10, np.array([0.08, 0.04, 0.08, 0.2, 0.6])
    item, none = sparse.csr_array((np.arange(300) < critics)[:, None]), sparse.csr_array((300, 0))
    covered = 0
    for _ in range(trials):
        ratings = np.append(
            random.choice(stars, critics, p=theirs), random.choice(stars, 300 - critics, p=others)
        )
        counts = SimpleNamespace(
            reviews=SimpleNamespace(ratings=ratings.astype(float)),
            by_group=SimpleNamespace(criticised=none, praised=none),
        )
        ((_, low, high),) = rating_effects(counts, np.zeros(0, int), item, np.zeros((0, 1), bool))
        covered += low <= (theirs - others) @ stars <= high
    assert covered / trials >= 0.93


def dated(seed, planted=lambda month: 0, length=lambda month: None):
    """Two years of mentions, with a share of each month's reviews made to criticise the price."""
    random, rows = np.random.default_rng(seed), []
    for month in range(24):
        date = datetime.date(2023 + month // 12, month % 12 + 1, 9)
        for row in simulated(100 * seed + month, 50, length(month)):
            is_planted = row["phrase"] == "price" and random.random() < planted(month)
            rows.append(
                row
                | {"review": f"{month}-{row['review']}", "date": date}
                | ({"polarity": -1} if is_planted else {})
            )
    return rows


def trends(result):
    return {
        row["topic"]: row["trend"]
        for row in result.by_topic
        if row["trend"] and row["topic"] in PARTS
    }


def test_a_slow_climb_is_a_trend_and_longer_reviews_are_not(model):
    climbing = model.transform(dated(1, lambda month: month / 24), by=["half", "date"])
    assert trends(climbing) == {"price": "rose"} and "criticism of price rose, from" in str(
        climbing
    )
    assert [climbing.by_review[1][name] for name in ("segment", "segment_2")] == ["1", "2023-01-09"]
    growing = model.transform(dated(2, length=lambda month: 1 + month // 5), by="date")
    assert trends(growing).keys() <= {"lens", "menu"}  # which themselves lengthen a review
    assert "No clear change" in str(model.transform(dated(4), by="date"))


def test_a_sudden_spike_is_no_trend(model):
    rows = dated(3)
    first = {row["review"]: row for row in rows if row["date"] == datetime.date(2024, 10, 9)}
    rows += [
        x | {"sentence": "price bad", "phrase": "price", "polarity": -1} for x in first.values()
    ]
    result = model.transform(rows, by="date")
    assert "criticism of price spiked in 2024-10" in str(result) and not trends(result)


@pytest.mark.parametrize(
    ("count", "total"), [(0, 1), (1, 1), (0, 40), (3, 40), (40, 40), (7, 9000)]
)
def test_a_shares_interval_is_wilsons(count, total):
    from scipy.stats import binomtest

    from addml.report.statistics import share_interval

    wilson = binomtest(count, total).proportion_ci(0.95, "wilson")
    assert share_interval(count, total) == pytest.approx(tuple(wilson))
