import pytest
from hypothesis import given
from hypothesis import strategies as st

from addml import InputError
from addml.corpus.sentences import split_sentences
from addml.corpus.spelling import fold
from addml.opinions.listed import PhraseList, read_phrases
from addml.recipes.rules import candidates
from tests.helpers import DEMO, found, read, write_csv


def table(*pairs):
    return [dict(zip(("sentence", "phrase", "start", "end"), pair, strict=False)) for pair in pairs]


@pytest.mark.parametrize(
    "spellings",
    ["battery,Batteries", "ear bud,Ear-Buds,earbud", "lens,lenses", "case,cases", "dish,dishes",
     "movie,movies", "box,boxes", "glass,glasses", "menu,menus", "photo,photos", "app,apps",
     "tv,TVs", "bus,buses", "size,sizes", "key,keys", "tomato,tomatoes", "response,responses"],
)  # fmt: skip
def test_variants_are_one_phrase(spellings):
    assert len(set(map(fold, spellings.split(",")))) == 1


@pytest.mark.parametrize(
    "pair", ["bass,base", "new,news", "gp,gps", "plan,plane", "4.0,40", "suit,suite"]
)
def test_different_words_stay_apart(pair):
    assert len(set(map(fold, pair.split(",")))) == 2


def test_a_phrase_shows_under_its_commonest_form():
    mentions = read(table(*[("Ear buds fit", "ear buds")] * 2, ("an earbud fell", "earbud")))
    assert mentions.forms == [{"ear buds": 2, "earbud": 1}] and mentions.phrases == ["ear buds"]


def test_without_offsets_whole_words_are_found_in_turn():
    sentence = "😀 start the art, more Art"
    mentions = read(table((sentence, "art"), (sentence, "art"), (sentence, "tar"), ("", "x")))
    assert [span[1:] for span in mentions.spans] == [(12, 15), (22, 25)]
    assert "not a whole word of the sentence (3)" in " ".join(mentions.notes)
    assert "no sentence or no phrase (4)" in " ".join(mentions.notes)


def test_phrases_that_look_like_missing_values_or_numbers(tmp_path):
    rows = [("sentence", "phrase"), *((f"the {p} is odd", p) for p in ("NA", "null", "4.0", "C++"))]
    assert found(read(write_csv(tmp_path / "m.csv", rows))) == ["NA", "null", "4.0", "C++"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (table(("the lens", "lens", 3, 6)), "row 1: the offsets 3 to 6 give ' le'"),
        (table(("the lens", "lens", -4, 8)), "not whole numbers"),
        (table(("the lens", "strap")), "no usable rows"),
        ([{"phrase": "lens", "words": "the lens"}], "no 'sentence' column"),
        ([{"sentence": "a lens", "start": 2, "end": 6}], "no 'phrase' column"),
        (
            [{"sentence": "a lens", "phrase": "lens", "polarity": "meh"}],
            "row 1: the polarity 'meh'",
        ),
    ],
)
def test_bad_mentions(rows, message):
    with pytest.raises(InputError, match=message):
        read(rows)


TEXT = st.text(st.characters(codec="utf-8"), max_size=30)


@given(TEXT, TEXT)
def test_offsets_hold_under_any_unicode(before, after):
    sentence = f"{before} the Lens is great {after}"
    start = len(before) + 5
    assert found(read(table((sentence, "Lens", start, start + 4)))) == ["Lens"]
    assert found(read(table((sentence, "lens"))))[0].lower() == "lens"
    assert "Lens" in found(read([sentence], ["lens"]))


def test_aspects_are_found_whole_and_without_opinion_or_vague_words():
    phrases = read(
        [
            "The battery life is great. Amazing sound quality, and the thing is a lot of fun.",
            "The time is good. The build quality was poor 😞 but the noise cancelling is superb.",
        ]
    ).phrases
    assert sorted(phrases) == ["battery life", "build quality", "noise cancelling", "sound quality"]


def test_a_title_is_read_unless_the_text_repeats_it():
    rows = [
        {"title": "Great lens", "text": "The strap is poor in use."},
        {"title": "The strap is ...", "text": "The strap is good in use."},
    ]
    assert found(read(rows)) == ["lens", "strap", "strap"]


def test_text_with_no_full_stops_is_read_whole_in_stretches():
    mentions = read(["the lens is good and " * 9000])
    assert len(mentions.spans) == 9000 and max(map(len, mentions.spans.sentences)) <= 1000


def test_offsets_survive_decomposed_accents():
    for end in (8, 9):  # counted before or after the accent came apart
        rows = table(("The cafe\u0301 is good", "cafe\u0301", 4, end))
        assert fold(found(read(rows))[0]) == "café"


def test_markup_goes_but_other_angle_brackets_stay():
    text = '<a href="x">Good</a> &lt;3 <script>x</script> a<b and c>d'
    assert split_sentences(text) == ["Good <3 <script>x</script> a<b and c>d"]


@pytest.mark.parametrize(
    "text", ["La comida estaba muy buena y el servicio fue rápido", "电池很耐用，屏幕不好"]
)
def test_other_languages_point_to_the_way_out(text):
    with pytest.raises(InputError, match=r"multilingual.*--phrases"):
        read([text] * 3)


def test_listed_phrases_in_any_script_longest_first():
    listed = ["电池", "电池寿命", "batería", "ear bud", "art", "खाना"]
    mentions = read(
        ["这个电池寿命很长,电池好", "Las BATERÍAS y earbuds start", "खाना अच्छा"], listed
    )
    assert found(mentions) == ["电池寿命", "电池", "BATERÍAS", "earbuds", "खाना"]
    assert "1 listed phrase(s) are in no review: 'art'." in mentions.notes


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "lens\n\nzoom ring\n"),
        ("a.csv", "lens\nzoom ring\n"),
        ("a.txt", "phrase\nlens\nzoom ring"),
        ("a.csv", "group;Phrase\nx;lens\nx;zoom ring"),
    ],
)
def test_phrase_files(name, text, tmp_path):
    (tmp_path / name).write_text(text, "utf-8")
    assert read_phrases(tmp_path / name) == ["lens", "zoom ring"]


def test_workers_find_what_one_process_does(monkeypatch):
    alone = read(DEMO)
    monkeypatch.setattr("addml.corpus.reviews._BATCH_CHARACTERS", 3000)
    together = read(DEMO)
    assert list(together.spans) == list(alone.spans) and (together.row == alone.row).all()


PIECES = ["the lens", "lens", "goodSound", ". ", "!", "\r\n", "<br>", "&amp;", "e\u0301", "😀", " "]


@given(st.lists(st.lists(st.sampled_from([*PIECES, "x" * 600])).map("".join), max_size=4))
def test_the_stored_places_spell_out_the_sentences_that_were_searched(texts):
    listed = PhraseList(["lens", "sound"])
    found = candidates.spell_out(texts, candidates.scan(texts, listed))
    assert [(r, found.sentences[s], at, found.texts[t]) for r, s, at, t, _ in found.spans] == [
        (review, sentence, start, sentence[start:end])
        for review, text in enumerate(texts)
        for sentence in split_sentences(text)
        for start, end in listed.find(sentence)
    ]
