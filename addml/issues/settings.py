"""Every tuned number of this stage. All were chosen on held-out training domains."""

from dataclasses import dataclass, replace

from addml.topics.settings import TopicSettings

_FINER = TopicSettings(
    reach=0.2, least_gain=0.0015, most_topics=100, least_fit=0.47, twins=0.62, twin_members=0.38
)


@dataclass(frozen=True)
class IssueSettings:
    """A fit or a likeness is a cosine between centred vectors."""

    sample: int = 20_000  # the most distinct mentions of a polarity that issues are fitted on
    topic_weight: float = 0.2  # of a mention's topic vector, against 1 for its issue vector
    clusters: TopicSettings = _FINER
    vague_share: float = 0.6  # of a cluster's mentions that only judge, from which it is no issue
    subject_share: float = 0.22  # as in `TopicSettings`: such a cluster shares only a name
    least_reviews: int = 2
    least_missed: int = 5  # reviews that the saved run would have had, for an issue to be new
    plainly_new: float = 0.02  # or else the share of reviews that it needs


BY_WORDS = IssueSettings(
    clusters=replace(_FINER, reach=0.6, least_fit=0.75, twins=0.8, twin_members=1)
)
"""Where no tagger gives vectors, and only the same words make the same issue."""
