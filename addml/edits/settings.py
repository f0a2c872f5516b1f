"""Every tuned number of teaching by sentences. All were chosen on held-out training domains."""

from dataclasses import dataclass, field

from addml.tagger.settings import TuningSettings


@dataclass(frozen=True)
class TeachingSettings:
    """A likeness is a cosine between centred vectors."""

    # Tuning
    least_sentences: int = 40  # that codes must speak of, to teach more than their own
    most_sentences: int = 5000
    held_back: int = 5  # one sentence in so many checks the others' teaching
    tuning: TuningSettings = field(default_factory=TuningSettings)
    rehearsed: int = 1000  # sentences of the input that keep what the codes do not speak of

    # Whether the codes are a fair sample of the input, and not only its mistakes or one topic
    least_spread: float = 0.6  # the overlap of their groups' shares with the input's
    least_confirmed: float = 0.35  # the share of them that agree with what was found
    least_emptied: int = 3  # coded mentions, all moved out of a group, that remove it

    # The regression from vectors to groups
    inverse_penalty: float = 20
    name_weight: float = 2  # of a group's name, against 1 for a coded mention
    rehearsed_weight: float = 0.3
    contradicted: float = 0.6  # a rehearsed mention this like one coded otherwise is dropped
    least_chance: float = 0.3  # below which a mention goes to "other"

    # Examples
    topic_weight: float = 0.2  # of a mention's topic vector, against 1 for its issue vector
    least_likeness: float = 0.52  # that a mention needs with an example, to be gathered
