import re

import pytest

import addml
from addml.corpus.ratings import NEGATIVE, NEUTRAL, POSITIVE
from addml.research.labelled import read_domains
from addml.research.synthetic import fill_templates, parse_marked
from addml.research.taxonomies import read_taxonomies
from addml.tagger.labels import Label, Sentence
from tests.helpers import ROOT, write_csv

HEADER = "review sentence target_start target_end cue_start cue_end topic polarity".split()
SYNTHETIC, LABELS = ROOT / "launch" / "synthetic", ROOT / "launch" / "labels"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ((1, "good lens", 5, 99, "", "", "", "positive"), "row 2: the target from '5' to '99'"),
        ((1, "good lens", 5, 9, "", "", "", "great"), "row 2: the polarity is 'great'"),
        ((1, "a lens", "", "", "", "", "", ""), "labels no opinion"),
    ],
)
def test_bad_labels_name_their_row(row, message, tmp_path):
    with pytest.raises(addml.InputError, match=message):
        read_domains(write_csv(tmp_path / "opinions.tsv", [HEADER, row], delimiter="\t"))


def test_labels_follow_the_repair_of_their_sentence(tmp_path):
    row = (1, "Itâ€™s a good lens", "14.0", "18.0", "", "", "", "positive")
    (domain,) = read_domains(write_csv(tmp_path / "opinions.tsv", [HEADER, row], delimiter="\t"))
    (sentence,) = domain.sentences
    assert sentence.text == "It's a good lens" and sentence.labels[0].phrase == (12, 16)


def test_labels_as_offsets_into_the_reviews(tmp_path):
    (folder := tmp_path / "seats").mkdir()
    row = (1, "good food", 5, 9, "", "", "food", "positive")
    write_csv(folder / "opinions.tsv", [HEADER, row], delimiter="\t")
    write_csv(folder / "reviews.csv", [("review", "text"), (7, "We flew 😀. More legroom!")])
    header = ["review", "start", "end", *HEADER[2:], "wish", "issue", "urgent"]
    wish = (7, 11, 24, 5, 12, "", "", "Space", "negative", 1, "little legroom", "")
    write_csv(tmp_path / "seats.tsv", [header, (7, 0, 10, *[""] * 9), wish], delimiter="\t")
    (domain,) = read_domains(folder, tmp_path)
    assert domain.sentences[1:] == [
        Sentence("We flew 😀.", ()),
        Sentence(
            "More legroom!", (Label((5, 12), None, "space", NEGATIVE, True, "little legroom"),)
        ),
    ]
    write_csv(folder / "reviews.csv", [("review", "text"), (7, "We flew 😀.")])
    with pytest.raises(addml.InputError, match=r"seats\.tsv, row 3 is not in"):
        read_domains(folder, tmp_path)


def test_the_projects_own_labels_fit_their_reviews(shared):
    folders = {path.parent.name: path.parent for path in (shared / "train").rglob("reviews.csv")}
    files = sorted(LABELS.glob("*.tsv"))
    assert files
    for file in files:
        (alone,), (joined,) = (read_domains(folders[file.stem], more) for more in (None, LABELS))
        assert any(sentence.labels for sentence in joined.sentences[len(alone.sentences) :]), file


def test_the_marks_of_a_synthetic_sentence():
    assert parse_marked("!safety The {seat} is [loose|-fixings|it wobbles].") == Sentence(
        "The seat is loose.",
        (Label((12, 17), (4, 8), "fixings", NEGATIVE, False, "it wobbles"),),
        urgent="safety",
    )
    labels = parse_marked("More [staff|~staffing], good [tea|+food] at [noon|=time]").labels
    assert [(x.phrase, x.polarity, x.wish) for x in labels] == [
        ((5, 10), NEGATIVE, True),
        ((17, 20), POSITIVE, False),
        ((24, 28), NEUTRAL, False),
    ]


def is_sound(sentence):
    """No mark is left in its text, and each label has words and a topic."""
    has_all = all(x.topic and sentence.text[slice(*x.phrase)].strip() for x in sentence.labels)
    return (
        has_all
        and sentence.text.strip()
        and not re.search(r"[][|{}]|^![a-z]|<\w+.?>", sentence.text)
    )


def test_every_synthetic_line_parses():
    files = sorted(SYNTHETIC.glob("*/*.txt"))
    lines = [(path.name, line) for path in files for line in path.read_text("utf-8").splitlines()]
    assert len(lines) > 5000 and not [x for x in lines if not is_sound(parse_marked(x[1]))]


def test_every_template_can_be_filled(tmp_path):
    lines = "# tea", "Cup / taste | flavour | +tasty, -bitter", "overall / all | tea | +fine, -bad"
    (tmp_path / "taxonomies.txt").write_text("\n".join(lines), "utf-8")
    taxonomies = read_taxonomies(tmp_path / "taxonomies.txt")
    (domain,) = fill_templates(SYNTHETIC / "templates.txt", taxonomies, 3000, seed=0)
    assert not [sentence.text for sentence in domain.sentences if not is_sound(sentence)]
    assert {x.topic for sentence in domain.sentences for x in sentence.labels} == {
        "taste",
        "overall",
    }
