"""Where the reviews lie in nested data: under wrappers, under keys, or inside each product."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any

from addml.corpus import limits
from addml.corpus.names import Kind, kind_of
from addml.corpus.table import name_words, names_known

Record = dict[str, Any]

_LOOKED_AT = 200  # items of a list, in judging what it holds
_HOLDS_REVIEWS = frozenset(["review", "reviews", "feedback", "responses", "ratings"])
_HOLDS_TEXT = frozenset(["text", "body", "content", "comment", "review", "message", "sentence"])
_HOLDS_VALUE = frozenset(["label", "$t", "#text", "value", "node"])  # as an object's only key
_HOLDS_REPLIES = frozenset(["reply", "replies", "included"])
_HOLDS_QUESTION = ("question", "field")  # as the first word of a key
_KEY = "key"


class TooDeepError(ValueError):
    pass


def check_depth(value: Any, room: int = limits.NESTING) -> None:
    if isinstance(value, dict | list):
        if not room:
            raise TooDeepError(f"it is nested more than {limits.NESTING} levels deep, the limit")
        for item in value.values() if isinstance(value, dict) else value:
            if isinstance(item, dict | list):
                check_depth(item, room - 1)


def find_items(value: Any, known: Collection[str], skipped: list[str]) -> Iterator[Any]:
    """The reviews in a value, each an object, a list of cells or a text.

    `skipped` gains the names of other lists with text in them.
    """
    if isinstance(value, list):
        for item in value:
            if isinstance(item, dict) and len(value) > 1 and _is_filled_form(item):
                yield _with_answers_by_question(item)
            elif isinstance(item, dict):
                yield from _reviews_within(item, known, skipped)
            elif isinstance(item, list) and item and all(isinstance(x, dict) for x in item):
                yield from find_items(item, known, skipped)  # a page of reviews
            else:
                yield item
    elif not isinstance(value, dict):
        yield value
    elif isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = [
            str(c.get("name", i) if isinstance(c, dict) else c)
            for i, c in enumerate(value["columns"])
        ]
        for row in value["data"]:  # pandas' "split"
            yield dict(zip(names, row, strict=False)) if isinstance(row, list) else row
    elif _is_by_column(value, known):
        yield from _rows_of_columns(value)
    elif _is_by_key(value, known):
        for key, item in value.items():
            for record in find_items(item, known, skipped):
                yield _with({_KEY: key}, record)
    else:
        yield from _reviews_within(value, known, skipped)


def flatten(record: Any, prefix: str = "") -> Record:
    """An object as named cells. A list of objects gives a list for each of their keys.

    >>> flatten({"author": {"name": {"label": "Ann"}}, "tags": [{"id": 1}, {"id": 2}]})
    {'author.name': 'Ann', 'tags.id': [1, 2]}
    """
    if isinstance(record, list) and any(isinstance(item, dict) for item in record):
        columns: dict[str, list[Any]] = {}
        for item in record:
            for name, value in flatten(item, prefix).items():
                columns.setdefault(name, []).append(value)
        return columns
    if not isinstance(record, dict):
        return {prefix or "text": record}
    flat: Record = {}
    for key, value in record.items():
        is_wrapper = prefix and key in _HOLDS_VALUE and record.keys() <= {key, "attributes"}
        name = prefix if is_wrapper else f"{prefix}.{key}" if prefix else str(key)
        if isinstance(value, dict | list):
            flat |= flatten(value, name)
        else:
            flat[name] = value
    return flat


def _reviews_within(record: Record, known: Collection[str], skipped: list[str]) -> Iterator[Any]:
    """An object itself or, if it is a wrapper or a product, the reviews that it holds."""
    record = _with_answers_by_question(record)
    holders = {
        key: amount
        for key, value in record.items()
        if isinstance(value, dict | list) and _holds_rows(key, value, known)
        if not _is_named(key, _HOLDS_REPLIES)
        if (amount := _prose(value)) or _is_named(key, _HOLDS_REVIEWS)
    }
    named = [key for key in holders if _is_named(key, _HOLDS_REVIEWS)]
    has_own_text = any(_is_named(key, _HOLDS_TEXT) for key in record.keys() - holders.keys())
    if not holders or (has_own_text and not any(_prose(record[key]) for key in named)):
        yield record
        return
    best = max(named or holders, key=holders.__getitem__)
    alike = [key for key in named or holders if _are_alike([record[best], record[key]])]
    skipped += [key for key in holders if key not in (best, *alike) and key not in skipped]
    around = {
        f"parent.{name}": value
        for name, value in flatten({k: v for k, v in record.items() if k not in holders}).items()
        if not isinstance(value, list)
    }
    for key in alike or [best]:
        context = around | ({_KEY: key} if len(alike) > 1 else {})
        yield from (_with(context, item) for item in find_items(record[key], known, skipped))


def _is_filled_form(record: Record) -> bool:
    """Whether it is one person's answers, however deep those lie."""
    holds = any(
        _is_named(key, ("answers", "pages", "questions")) and isinstance(x, dict | list)
        for key, x in record.items()
    )
    return holds and not any(_is_named(key, _HOLDS_REVIEWS) for key in record)


def _with_answers_by_question(record: Record) -> Record:
    """A form's list of answers as cells, each named by its question."""
    for key, items in record.items():
        if not (
            isinstance(items, list) and len(items) > 1 and all(isinstance(x, dict) for x in items)
        ):
            continue
        if not all(any(map(_is_question, item)) for item in items):
            continue
        answers = dict(map(_answer, items))
        if len(answers) == len(items):  # else they are several people's
            return {name: value for name, value in record.items() if name != key} | answers
    return record


def _is_question(key: object) -> bool:
    return any(word in _HOLDS_QUESTION for word in name_words(str(key))[:1])


def _answer(item: Record) -> tuple[str, list[Any]]:
    """Its question, in words if the item has those; and its values."""
    cells = {name: x for name, x in flatten(item).items() if not _is_named(name, ("type",))}
    asked = {name: str(value) for name, value in cells.items() if _is_question(name)}
    question = max(
        asked, key=lambda name: (not _is_named(name, ("id",)), len(asked[name])), default=""
    )
    return asked.get(question, ""), [
        x for name, x in cells.items() if name not in asked and not _is_named(name, ("id",))
    ]


def _with(context: Record, item: Any) -> Any:
    """The item's own cells, and then those that it inherits."""
    if isinstance(item, list):
        return item
    own = item if isinstance(item, dict) else {"text": item}
    return own | {
        f"parent.{name}" if name in own else name: value for name, value in context.items()
    }


def _holds_rows(key: str, value: Any, known: Collection[str]) -> bool:
    if isinstance(value, list):
        is_named = _is_named(
            key, {*_HOLDS_REVIEWS - {"review"}, "data", "items", "results", "comments", "texts"}
        )
        return is_named or any(isinstance(item, dict | list) for item in value[:_LOOKED_AT])
    if _is_by_column(value, known) or _is_by_key(value, known):
        return True
    inner = ((k, v) for k, v in value.items() if isinstance(v, dict | list))
    is_review = any(_is_named(name, _HOLDS_TEXT) for name in value)
    return not is_review and any(_holds_rows(k, v, known) for k, v in inner)


def _is_by_column(value: Record, known: Collection[str]) -> bool:
    """As {"text": [...], "rating": [...]}, or with a row's label before each cell."""
    columns = list(value.values())
    if not columns or not all(isinstance(column, dict | list) and column for column in columns):
        return False
    cells = [list(islice(c.values() if isinstance(c, dict) else c, _LOOKED_AT)) for c in columns]
    if len(set(map(len, columns))) > 1 or all(isinstance(c[0], dict | list) for c in cells):
        return False
    labels = list(columns[0]) if isinstance(columns[0], dict) else []
    if labels and (names_known(map(str, labels[:_LOOKED_AT]), known) or set(labels) & _HOLDS_VALUE):
        return False
    if not all(isinstance(c, list) or list(c) == labels for c in columns):
        return False
    if names_known(map(str, value), known) or any(kind_of(str(k)) is Kind.ANSWER for k in value):
        return True
    if labels:
        return all(str(label).isdigit() for label in labels[:_LOOKED_AT])
    return not all(map(_prose, columns)) and any(map(_prose, columns))


def _rows_of_columns(value: Record) -> Iterator[Record]:
    columns = (c.values() if isinstance(c, dict) else c for c in value.values())
    return (dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True))


def _is_by_key(value: Record, known: Collection[str]) -> bool:
    """As {"model A": [...], "model B": [...]}, {"900": {...}, "901": {...}} or {"1": "text"}."""
    keys, items = (
        list(map(str, islice(value, _LOOKED_AT))),
        list(islice(value.values(), _LOOKED_AT)),
    )
    if not items or names_known(keys, known):
        return False
    are_ids = all(any(map(str.isdigit, key)) for key in keys)
    if all(isinstance(item, str) for item in items):
        return are_ids and len(items) > 5 and all(map(_prose, items[:5]))
    return (len(items) > 1 or are_ids) and _are_alike(items) and any(map(_prose, items))


def _are_alike(items: list[Any]) -> bool:
    """Whether they are all lists or all objects, with most of their keys in common."""
    if len(set(map(type, items))) > 1 or not isinstance(items[0], dict | list):
        return False
    firsts = [item[0] if isinstance(item, list) else item for item in items if item]
    if not all(isinstance(first, dict) for first in firsts):
        return all(isinstance(first, str) for first in firsts)
    keys = [set(first) for first in firsts]
    texts = [{name for name, value in flatten(first).items() if _prose(value)} for first in firsts]
    if (
        len(items) == 2 and all(texts) and not set.intersection(*texts)
    ):  # such as reviews and replies
        return False
    return not keys or 2 * len(set.intersection(*keys)) >= min(map(len, keys)) > 0


def _is_named(key: object, names: Collection[str]) -> bool:
    return any(word in names for word in name_words(str(key))[-1:])


def _prose(value: Any) -> int:
    """About how many characters of running text it holds."""
    if isinstance(value, str):
        return len(value) if " " in value or not value.isascii() else 0
    if not isinstance(value, dict | list) or not value:
        return 0
    items: Iterable[Any] = value.values() if isinstance(value, dict) else value
    return sum(map(_prose, islice(items, _LOOKED_AT))) * max(len(value) // _LOOKED_AT, 1)
