"""What is said of a thing decides its topic. The reviews here are synthetic."""

import random

import pytest

import addml

SEATS = {
    "Cushioning": [
        "The seat is hard.",
        "The seats are rock hard.",
        "The seat has no padding.",
        "My seat was as hard as a board.",
        "The cushion is too thin.",
    ],
    "Seat width": [
        "The seat is narrow.",
        "The seats are too narrow for an adult.",
        "My seat was not wide enough.",
        "The seats are nice and wide.",
        "Such narrow seats!",
    ],
    "Recline": [
        "The seat does not recline.",
        "The seats barely recline.",
        "My seat would not recline at all.",
        "The recline is generous.",
        "I could not recline my seat.",
    ],
    "Food": ["The food was cold.", "The meal was tasty.", "Dinner was inedible."],
    "Crew": ["The crew were friendly.", "The cabin crew was rude.", "Helpful attendants."],
    "Punctuality": ["We left two hours late.", "The flight was delayed.", "We landed on time."],
}
ASKED = [SEATS[topic][0] for topic in ("Cushioning", "Seat width", "Recline")]


@pytest.fixture(scope="module")
def flights(hub):
    hub()
    draws = random.Random(0)
    return [" ".join(map(draws.choice, draws.sample(list(SEATS.values()), 2))) for _ in range(150)]


def topics_of(result, sentences):
    """The topic of each sentence's surest opinion."""
    rising = sorted(result.mentions, key=lambda mention: mention["confidence"])
    return list(map({m["sentence"]: m["group"] for m in rising}.get, sentences))


@pytest.fixture(scope="module")
def model(flights):
    return addml.AspectModel().fit(flights)


def test_a_hard_a_narrow_and_an_upright_seat_are_three_topics_also_in_apply(model, tmp_path):
    topics = topics_of(model.result_, ASKED)
    assert len(set(topics) - {"overall", "other", None}) == 3
    model.save(tmp_path)
    assert topics_of(addml.load(tmp_path).transform(ASKED), ASKED) == topics


def test_apply_knows_those_seats_in_other_words(model):
    later = ["Our seats were very hard.", "Our seats were very narrow.", "Our seats won't recline."]
    assert topics_of(model.transform(later), later) == topics_of(model.result_, ASKED)


def test_a_codebook_codes_each_seat_by_what_is_said_of_it_also_in_apply(flights):
    model = addml.AspectModel().fit(flights, topics=list(SEATS))
    for result in (model.result_, model.transform(ASKED)):
        assert topics_of(result, ASKED) == ["Cushioning", "Seat width", "Recline"]


WARD = {
    "There were not enough staff.": "Staffing levels",
    "not enough staff": "Staffing levels",
    "More staff": "Staffing levels",
    "The ward was understaffed at night.": "Staffing levels",
    "rude staff": "Staff attitude",
    "The staff were kind.": "Staff attitude",
    "The food was awful.": "Food",
    "The toilets were dirty.": "Cleanliness",
}


@pytest.fixture(scope="module")
def survey(hub):
    hub()
    codebook = {
        "Staffing levels": "whether there are enough nurses and doctors on duty",
        "Staff attitude": "kindness, courtesy and respect",
        "Food": "meals and drinks",
        "Cleanliness": "clean wards and toilets",
    }
    return addml.AspectModel().fit_transform(list(WARD), topics=codebook)


@pytest.mark.parametrize("answer", WARD)
def test_too_few_staff_are_no_rude_staff(answer, survey):
    assert topics_of(survey, [answer]) == [WARD[answer]]
