import pandas as pd
import pytest

import addml
from addml.topics.codebook import Codebook, read_codebook
from tests.helpers import DEMO, read_csv, write_csv

TABLE = [
    ("topic", "parent", "description", "examples"),
    ("Photos", "Product", "how the pictures look", ""),
    ("Power", "Product", "", "battery; charger"),
    ("It breaks", "Product", "stops working", "menu"),
    ("=Money", "", "price and value", ""),
    ("Parking", "", "", ""),
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.txt", "Price\nSound, bass and treble\n"),
        ("t.txt", "\ufefftopic\r\n\r\n Price \r\nSound, bass and treble"),
        ("t.txt", "- Price\n- Sound, bass and treble\n"),
        ("t.csv", 'Price\n"Sound, bass and treble"\n'),
        ("t.csv", "Price\nSound, bass and treble\n"),
        ("t.csv", "Topic;Parent\nPrice;\nSound, bass and treble;\n"),
        ("t.txt", "```\nPrice\nSound,\xa0bass and treble\n```\n"),
        ("t.json", '["Price", "Sound, bass and treble"]'),
    ],
)
def test_a_list_as_people_save_it(name, content, tmp_path):
    (tmp_path / name).write_bytes(content.encode())
    assert read_codebook(tmp_path / name) == Codebook(["Price", "Sound, bass and treble"])


def test_a_table_from_a_file_a_frame_or_rows(tmp_path):
    book = read_codebook(write_csv(tmp_path / "t.csv", TABLE))
    assert book.examples == {"Power": ["battery", "charger"], "It breaks": ["menu"]}
    assert book.parents == dict.fromkeys(["Photos", "Power", "It breaks"], "Product")
    assert read_codebook(pd.read_csv(tmp_path / "t.csv")) == book
    assert read_codebook([{"topic": "a", "examples": ["x", "y"]}]).examples == {"a": ["x", "y"]}
    assert read_codebook({"a": "about a"}).descriptions == {"a": "about a"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "lists no topics|is empty"),
        ("topic,parent\n", "lists no topics"),
        ("topic\nPrice\nSound\nprice\n", "rows 2 and 4: the topic 'price' is repeated"),
        ("Price\nSound\nPrice\n", "rows 1 and 3"),
        ("topic,parent\nx,\na,B\nb,a\n", "rows 3, 4: the parents run in a cycle"),
        ("topic,parent\na,a\n", "rows 2: the parents run in a cycle"),
        ("topic,parent\n,a\n", "row 2: give the topic a name"),
        ("x,y\na,b\n", "needs a header with 'topic'"),
    ],
)
def test_errors_name_their_rows(content, message, tmp_path):
    (tmp_path / "t.csv").write_text(content, "utf-8")
    with pytest.raises(addml.InputError, match=message):
        read_codebook(tmp_path / "t.csv")


def test_groups_have_the_codebooks_names_and_the_model_keeps_it(fitted, command, tmp_path):
    run, topics = tmp_path / "run", write_csv(tmp_path / "topics.csv", TABLE)
    status, out, err = command("group", DEMO, "--out", run, "--topics", topics)
    groups = {row["phrase"]: row["group"] for row in read_csv(run / "groups.csv")}
    assert status == 0 and "'Parking'" in err
    assert set(groups.values()) == {"Photos", "Power", "It breaks", "'=Money", "other", "overall"}
    expected = {"image quality": "Photos", "won't charge": "Power", "stopped working": "It breaks"}
    expected |= {"menu": "It breaks", "overpriced": "'=Money", "shipping": "other"}
    assert expected.items() <= groups.items()
    assert "delivery" in out.partition("Topics that the codebook lacks")[2]

    later = addml.load(run).transform(["The parking is awful.", "It is expensive.", "Salty soup!"])
    assert [row["group"] for row in later.mentions] == ["Parking", "=Money", "other"]
    assert "Product" in addml.load(run).tree_.names


def test_edits_overrule_a_codebook_and_groups_is_refused(fitted):
    model = addml.AspectModel().fit(
        DEMO, topics=["Price", "Overall", "Other"], edits={"cost": "Mine"}
    )
    groups = {row["phrase"]: row["group"] for row in model.groups_}
    assert [groups[p] for p in ("price", "cost", "excellent product", "lens")] == [
        "Price",
        "Mine",
        "Overall",
        "Other",
    ]
    assert model.result_.suggested_topics[0]["mentions"] > 50
    with pytest.raises(addml.InputError, match="Leave out --groups"):
        addml.AspectModel(groups=3).fit(DEMO, topics=["Price"])


def test_a_codebook_works_on_word_vectors_too(tiny):
    recipe = addml.Config(word_vectors="encoder", word_dim=16, encoder=tiny, steps=0)
    model = addml.AspectModel(recipe=recipe).fit(DEMO, topics=["price", "screen"])
    groups = {row["phrase"]: row["group"] for row in model.groups_}
    assert (groups["price"], groups["screen"]) == ("price", "screen")
