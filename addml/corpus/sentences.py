"""A review's text as sentences, without its HTML or BBCode."""

import html
import re
import unicodedata

# Only tags that format text go. Anything else in angle brackets is something the reviewer wrote.
_ATTRIBUTES = r"""(?:\s+[\w-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>"""
_BREAK = re.compile(
    rf"</?(?:br|p|div|li|ul|ol|h[1-6]|tr|td|table|blockquote|hr){_ATTRIBUTES}", re.I
)
_INLINE = re.compile(rf"</?(?:a|b|i|u|em|strong|span|font|small|sub|sup){_ATTRIBUTES}", re.I)
_BB_BREAK = re.compile(
    r"\[(?:/?(?:h[1-6]|o?list|quote|code|table|t[rdh]|hr|p|spoiler)(?:=[^\[\]]{0,80})?|/?\*)\]"
    r"|\[img\][^\[\]]{0,500}\[/img\]",
    re.I,
)
_BB_INLINE = re.compile(
    r"\[/?(?:[bius]|strike|url|color|size|font|center|noparse)(?:=[^\[\]]{0,500})?\]", re.I
)
_ENTITY = re.compile(r"&(?:\w{2,8}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_RUN_TOGETHER = re.compile(r"\b([a-z]{3,20}+)(?=[A-Z][a-z]{2})")  # "very goodSound is clear"
_END = re.compile(
    r"[\r\n\u2028\u2029]+"
    r"|(?<=[。！？।.!?…\"”)])(?:"  # tried first, since most places follow no such mark
    r"(?<=[。！？।])"
    r"|(?<=[.!?…])(?<!\b[A-Za-z]\.)(?<!\b[MDmd]r\.)(?<!\b[VRMvr]s\.)(?<!\bMrs\.)(?<!\bSt\.)\s+"
    r"|(?<=[.!?][\"”)])\s+"
    r"|(?<=[a-z]{2}[.!?])(?=[A-Z][a-z ])"  # run together, as in "too loud.The case"
    r"|(?<=[a-z]{3}[.!?])(?=(?:the|but|and|its|this|they|very|also|i|we|my) )"
    r"|(?<=[a-z]\.\.)(?=[A-Za-z])|(?<=[a-z]\.\.\.)(?=[A-Za-z])"
    r")"
)
_ABBREVIATED = re.compile(
    r"\b(?=\w{2,6}+\. )"  # which spares most words the list
    r"(?:abt|acc|acct|addr|admin|adv|amt|approx|appt|apt|asst|avg|batt|bal|conf|config|cust|dept"
    r"|diff|dist|doc|esp|est|etc|excl|exp|ext|fig|freq|gen|govt|hosp|hr|hrs|incl|info|inc|intl|lb"
    r"|lbs|ltd|max|mgmt|mgr|mic|min|mins|misc|mo|msg|nr|orig|oz|pkg|prev|prob|prof|qty|qual|rec"
    r"|ref|reg|rep|req|res|resp|sec|secs|serv|spec|sq|std|tech|tel|temp|ver|vol|wk|wks|yr|yrs"
    r"|jan|feb|aug|sept|oct|nov|dec|bzw|ca|evtl|ggf|inkl|usw|aprox|env|[b-df-hj-np-tv-xz]{2,5})"
    r"\.(?= (?-i:(?!(?:the|but|it|its|i|we|they|this|my)\b)[a-z\d£$€(]))",
    re.IGNORECASE,
)
_HELD_STOP = "\ue000"  # a private character, in place of a full stop that ends no sentence
# Each mention's row repeats its sentence, so text with no full stops is read in stretches.
_LONGEST = 1000
_STRETCH = re.compile(rf".{{1,{_LONGEST}}}(?:$|[\s，、])|.{{1,{_LONGEST}}}", re.DOTALL)


def plain_text(text: str) -> str:
    """Text with entities decoded, accents composed, plain spaces, and no formatting tags."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    if "[/" in text or "[*]" in text:  # BBCode
        text = _BB_INLINE.sub("", _BB_BREAK.sub("\n", text))
    return _INLINE.sub("", _BREAK.sub("\n", text)) if "<" in text else text


def split_sentences(text: str) -> list[str]:
    """
    >>> split_sentences("Great bass.The case is <b>ugly</b><br>Mr. Tall &amp; I agree")
    ['Great bass.', 'The case is ugly', 'Mr. Tall & I agree']
    >>> split_sentences("The screen res. is awful.the mic is fine")
    ['The screen res. is awful.', 'the mic is fine']
    """
    text = _RUN_TOGETHER.sub("\\1\n", plain_text(text))
    held = _ABBREVIATED.sub(lambda word: word[0][:-1] + _HELD_STOP, text) if ". " in text else text
    parts = [part.replace(_HELD_STOP, ".") if held != text else part for part in _END.split(held)]
    if len(text) > _LONGEST:
        parts = [piece for part in parts for piece in _STRETCH.findall(part)]
    return [sentence for part in parts if (sentence := part.strip())]
