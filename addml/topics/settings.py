"""Every tuned number of this stage. All were chosen on held-out training domains."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TopicSettings:
    """A fit or a likeness is a cosine. `Config` describes the first three."""

    neighbours: int = 5
    start: str = "auto"
    seed: int = 0

    # Clusters of mentions
    sample: int = 20_000  # the most points that topics are fitted on
    candidates: int = 1000  # for their centres
    bandwidth: float = 0.08  # of the step that takes a candidate to where mentions are dense
    reach: float = 0.4  # the fit below which a centre does not speak for a mention
    sharpness: float = 0.2  # the smaller, the more a centre is that of its core
    least_gain: float = 0.0015  # of all mentions' weight, that one more topic must speak for
    most_topics: int = 44
    least_fit: float = 0.33  # below which a mention goes to "other"
    twins: float = 0.7  # two topics this alike are one
    twin_members: float = 0.5  # and so are two whose mentions are this alike on average
    subject_share: float = 0.17  # of the uses of its phrases that are verdicts; then it is no topic
    like_a_verdict: float = 0.6  # that a later mention needs, where a fit met only verdicts

    # A codebook
    least_coded_fit: float = 0.42
    pull: float = 0.4  # of a topic's mentions on its vector, against that of the codebook's words

    # New themes
    same_theme: float = 0.45  # the mean likeness within one
    least_theme_share: float = 0.002  # of all mentions
    most_themes: int = 8

    # Names
    own_handicap: float = 0.2  # a group's own phrases are bound to lie near its centre
    unused_handicap: float = 0.2  # for a known name whose words the group does not use
    last_resort: float = 0.6  # for a phrase that is no plain noun, or a name that is not borne out
    coverage_weight: float = 0.25  # of the share of its mentions that use a name's words
    least_coverage: float = 0.03  # for a word to count as used
    said_coverage: float = 0.1  # below which a known name needs the next
    least_unsaid_fit: float = 0.66  # with the group's centre

    # The tree
    meaning_weight: float = 0.5  # against 1 for the contexts
    heading_weight: float = 0.4
    covers: float = 0.45  # the share of a node, or of a group, that its heading must speak for
    foreign: float = 0.15  # a group's share in a heading that it does not belong under
    general_share: float = 0.6  # of a node's mentions, for a group to stand above the others
    kindred: float = 0.2  # the likeness that those others must have with it
