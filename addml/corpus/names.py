"""What a column's name says about it."""

import re
from enum import Enum, auto

from addml.corpus.table import name_words

WHOLE = {
    "text": """text reviewtext reviewbody review body content comment comments reviews sentence
        """.split(),
    "title": "reviewtitle reviewheadline title headline summary subject".split(),
    "rating": "rating reviewrating starrating stars star overallrating overall score".split(),
    "question": "question questiontext questiontitle prompt questionid".split(),
    "id": "reviewid id review docid commentid rowid".split(),
}
"""Names that are a role's own, run together, the best first."""

_TEXT = frozenset(
    """text review reviews comment comments body content feedback opinion opinions response answer
    message verbatim remarks suggestion suggestions complaint narrative reason experience reseña
    comentario comentarios comentário opinión texto avis commentaire commentaires texte kommentar
    bewertung bewertungstext rezension recensione commento testo avaliação отзыв комментарий 评论
    评价 内容 レビュー コメント 本文 리뷰""".split()
)
_TITLE = frozenset(
    "title headline heading summary titel titre título titulo titolo 标题 タイトル".split()
)
_RATING = frozenset(
    """rating ratings star stars score nps csat rate satisfied satisfaction recommend recommended
    voted liked grade sterne bewertung note étoiles puntuación puntuacion valoración calificación
    estrellas nota voto stelle оценка 评分 評価 평점""".split()
)
_SIDES = frozenset(
    """pros pro positive positives likes liked advantages strengths cons con negative negatives
    dislikes disliked disadvantages weaknesses improve improvement improvements""".split()
)
_TRANSLATED = frozenset("translated translation translate english en eng".split())
_OTHER_VOICES = frozenset(
    """reply replies replied owner developer dev seller merchant manager management host agent
    vendor shop admin internal parent answered""".split()
)
_ORGANISATIONS = frozenset("business company hotel restaurant store brand staff support".split())
_THINGS = frozenset("product item book movie film app game course listing job page hotel".split())
_FACTS = frozenset(
    """id date time url link name names count email address location country city category
    categories tags type language author user reviewer source status version""".split()
)
_TOTALS = frozenset(
    """avg average mean total count num number helpful helpfulness votes weighted aggregate parent
    distribution sentiment useful id date time max""".split()
)
_NOT_THE_REVIEWERS = re.compile(
    r"\b(?:we|us to|way to|time to) (?:\w+ )?(?:contact|reach|call|email|get in touch|follow up)\b"
    r"|\bwhere (?:\w+ )?we send\b|\bcontact (?:details|info\w*|number|method)\b"
    r"|\byour (?:(?:full )?name|e ?mail|(?:tele)?phone number|(?:postal |home )?address)\b"
    r"|^(?:staff|team|moderator|crm|office|analyst|coder)(?: s)? (?:comments?|notes?|remarks?)$"
    r"|^(?:our|team|public) (?:response|reply|comment)s?$|\b(?:office|internal|staff) use\b"
    r"|\b(?:notes?|comments?|response|reply) (?:by|from) (?:the |our )?"
    r"(?:staff|team|agent|owner|business|company|shop|store|seller|manager|management)\b"
)
_ASKS_OPINION = frozenset(
    "about on regarding why think feel like dislike improve comments feedback opinion".split()
)
_RESPONDENTS = frozenset(
    """id name respondent person participant user customer patient email response submission
    session contact uuid token ticket""".split()
)

KNOWN = frozenset(
    [name for names in WHOLE.values() for name in names]
    + "phrase aspect term start end polarity date product feedback pros cons timestamp".split()
    + [word for word in _TEXT if not word.isascii()]
    + "comentario texto avis commentaire kommentar bewertung recensione".split()
)
"""Names that mark a row as the header."""


class Kind(Enum):
    """What a name says of a column of words."""

    REVIEW = auto()  # "review", "body"
    ANSWER = auto()  # "food comments", "cons", "What could we do better?"
    TRANSLATION = auto()
    TITLE = auto()
    OTHERS = auto()  # not the reviewer's own words: a reply, a product's name, an address
    UNSAID = auto()


def run_together(name: str) -> str:
    return "".join(name_words(name))


def is_question(name: str) -> bool:
    return name.rstrip(" *").endswith(("?", "？")) or name.count(" ") >= 4


def kind_of(name: str) -> Kind:
    """
    >>> [kind_of(n).name for n in ("Product Review", "product_title", "developer_response")]
    ['ANSWER', 'OTHERS', 'OTHERS']
    """
    words = [word for word in name_words(name) if not word.isdigit()] or [""]
    has = set(words).intersection
    if _NOT_THE_REVIEWERS.search(" ".join(words)):
        return Kind.OTHERS
    if is_question(name):
        return Kind.OTHERS if words[-1] in _FACTS and not has(_ASKS_OPINION) else Kind.ANSWER
    if run_together(name) in WHOLE["text"]:
        return Kind.REVIEW
    if words[0] in _TEXT and words[1:2] in (["about"], ["on"]):
        return Kind.ANSWER
    is_reply = has(_ORGANISATIONS) and has({"response", "answer"})
    if (has(_OTHER_VOICES) and words[-1] not in ("review", "feedback")) or is_reply:
        return Kind.OTHERS
    if words[-1] in _FACTS or (has(_THINGS) and not has(_TEXT - {"text", "content"})):
        return Kind.OTHERS
    if has(_TITLE) or words[-1] == "subject":
        return Kind.TITLE
    if has(_TRANSLATED):
        return Kind.TRANSLATION
    if has(_TEXT | _SIDES) or re.fullmatch(r"(?:q|question)\d+\w*", run_together(name)):
        return Kind.ANSWER
    return Kind.UNSAID


def names_reply(name: str) -> bool:
    """Whether it would be the business's, beside a column that is the review."""
    words = name_words(name)
    is_nested = name.lower().startswith(("comment.", "comments."))
    return is_nested or (
        len(words) == 2 and words[0] in _ORGANISATIONS and words[1] in ("comment", "comments")
    )


def names_passing_fact(name: str) -> bool:
    """Whether it may differ between two exports of one review."""
    words = "helpful|votes?|likes|thumbs|scrap|retriev|crawl|fetch|export|unnamed|index|column 1$"
    return bool(re.search(rf"\b(?:{words})", " ".join(name_words(name))))


def names_respondent(name: str) -> bool:
    words = set(name_words(name))
    return bool(words & _RESPONDENTS) and not words & {"question", "survey", "product"}


def names_rating(name: str) -> bool:
    """Whether it may be one reviewer's rating, and is no total of many."""
    words = set(name_words(name))
    if is_question(name):
        return bool(words & (_RATING | {"scale", "likely", "overall"}))
    return run_together(name) in WHOLE["rating"] or bool(words & _RATING and not words & _TOTALS)
