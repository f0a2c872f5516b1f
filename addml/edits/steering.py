"""What a person has given a run. A rerun goes on from it."""

from dataclasses import dataclass, field

from addml.edits.table import Edits
from addml.topics.codebook import Codebook


@dataclass(frozen=True)
class Steering:
    edits: Edits = field(default_factory=Edits)  # in force: the next two together
    own: Edits = field(default_factory=Edits)  # the person's, with those that take others back
    answered: Edits = field(default_factory=Edits)  # a language model's, also any overruled
    codebook: Codebook | None = None  # as it was given

    def own_after(self, given: Edits) -> Edits:
        """The person's edits with more on top. A download from the page has the answers' too."""
        return self.own.overruled_by(given).without(self.answered)
