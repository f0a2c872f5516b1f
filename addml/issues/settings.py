"""Every tuned number of this stage. All were chosen on held-out training domains."""

from dataclasses import dataclass


@dataclass(frozen=True)
class IssueSettings:
    """A fit or a likeness is a cosine between centred vectors."""

    sample: int = 20_000  # the most distinct mentions of a polarity that issues are fitted on
    topic_weight: float = 0.3  # of a mention's topic vector, against 1 for its issue vector
    reach: float = 0.3  # as in `TopicSettings`, and so is the next
    least_gain: float = 0.0015
    twins: float = 0.65  # two issues whose centres are this alike are one
    least_fit: float = 0.43  # that a mention needs with an issue's centre
    vague_share: float = 0.6  # of a cluster's mentions that only judge, from which it is no issue
    subject_share: float = 0.22  # as in `TopicSettings`: such a cluster shares only a name
    least_reviews: int = 2
    most_complaints: int = 100  # and as many wishes
    most_praise: int = 30
    least_missed: int = 5  # reviews that the saved run would have had, for an issue to be new
    plainly_new: float = 0.02  # or else the share of reviews that it needs


BY_WORDS = IssueSettings(reach=0.6, twins=0.8, least_fit=0.75)
"""Where no tagger gives vectors, and only the same words make the same issue."""
