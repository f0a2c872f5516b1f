"""Trees as JSON, Newick, indented text and `group, parent` rows, at any depth."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from hierarchy.tree import Tree

_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[{}]', re.DOTALL)


def _nested(
    tree: Tree,
    children: Callable[[int], list[int]],
    before: Callable[[int], str],
    after: Callable[[int], str],
) -> str:
    """Each node's opening, its children with commas between them, and its closing."""
    parts, stack = [], list[int | str]([tree.root])
    while stack:
        item = stack.pop()
        if isinstance(item, str):
            parts.append(item)
            continue
        parts.append(before(item))
        stack.append(after(item))
        for i, child in enumerate(reversed(children(item))):
            stack += [",", child] if i else [child]
    return "".join(parts)


def to_json(tree: Tree, *, heights: bool = True) -> str:
    """The root as an object with `name`, `height`, leaves as `phrases`, and `children`."""

    def inner(node: int) -> list[int]:
        return [child for child in tree.children[node] if child >= tree.n_leaves]

    def before(node: int) -> str:
        fields: dict[str, Any] = {"name": tree.names[node]}
        if heights:
            fields["height"] = float(tree.heights[node])
        if leaves := [leaf for leaf in tree.children[node] or [node] if leaf < tree.n_leaves]:
            fields["phrases"] = [tree.names[leaf] for leaf in leaves]
        indent = "\n" + " " * min(tree.depths[node], 20)
        opening = ', "children": [' if inner(node) else ""
        return indent + json.dumps(fields, ensure_ascii=False)[:-1] + opening

    return _nested(tree, inner, before, lambda node: "]}" if inner(node) else "}")[1:] + "\n"


def _flat_objects(text: str) -> list[dict[str, Any]]:
    """A JSON text's objects, innermost first, each nested one replaced by its number.

    `json.loads` alone recurses, and fails about a thousand levels down.
    """
    objects, pending, at = [], [""], 0
    for token in _JSON_TOKEN.finditer(text):
        if token[0] in "{}":
            pending[-1] += text[at : token.start()]
            at = token.end()
            if token[0] == "{":
                pending.append("")
            elif len(pending) > 1:
                objects.append(json.loads("{" + pending.pop() + "}"))
                pending[-1] += f" {len(objects) - 1} "
            else:
                raise ValueError("The JSON closes a brace that it never opened.")
    if len(pending) > 1 or (pending[0] + text[at:]).strip("\ufeff \t\r\n") != str(len(objects) - 1):
        raise ValueError("The JSON must be one whole object: the root node.")
    return objects


def from_json(text: str) -> Tree:
    """Read what `to_json` writes. A node with neither `children` nor `phrases` is a leaf."""
    nodes = _flat_objects(text)
    parent: dict[Any, Any] = {}
    names: dict[Any, str] = {}
    leaves: list[Any] = []
    heights: dict[str, Any] = {}
    stack = [len(nodes) - 1]
    while stack:
        node = nodes[key := stack.pop()]
        children, phrases = node.get("children", []), node.get("phrases", [])
        lists = isinstance(children, list) and isinstance(phrases, list)
        if not lists or not all(type(child) is int and 0 <= child < key for child in children):
            raise ValueError("A node's `children` must list nodes, and its `phrases` names.")
        names[key], heights[str(key)] = str(node.get("name", "")), node.get("height")
        own = {(key, i): str(phrase) for i, phrase in enumerate(phrases)}
        names |= own
        parent |= dict.fromkeys([*own, *children], key)
        leaves += own if own or children else [key]
        stack += reversed(children)
    tree = Tree.from_parents(parent, leaves)  # named by key, until the heights are looked up
    given = [heights.get(key, 0.0) for key in tree.names]
    if all(isinstance(height, int | float) for height in given):
        tree = replace(tree, heights=np.array(given, float))
    by_key = {str(key): name for key, name in names.items()}
    return replace(tree, names=tuple(by_key[key] for key in tree.names))


def to_newick(tree: Tree) -> str:
    """Newick, with the difference of heights, if positive, as each branch's length."""

    def after(node: int) -> str:
        name = tree.names[node]
        label = (
            name
            if re.fullmatch(r"[A-Za-z0-9.-]*", name)
            else "'{}'".format(name.replace("'", "''"))
        )
        length = max(tree.heights[tree.parents[node]] - tree.heights[node], 0)
        end = ";" if node == tree.root else f":{length:.6g}"
        return (")" if tree.children[node] else "") + label + end

    return _nested(tree, tree.children.__getitem__, lambda n: "(" * bool(tree.children[n]), after)


def to_text(tree: Tree) -> str:
    """One line for each node, indented by its depth. A node with no name shows as `*`."""
    return "".join(f"{'  ' * tree.depths[n]}{tree.names[n] or '*'}\n" for n in tree.walk())


def from_table(
    rows: Iterable[tuple[str, str | None]], phrases: Mapping[str, str] | None = None
) -> Tree:
    """Read `group, parent` rows, without their header. The root's parent is empty, or NaN.

    The leaves are the groups that have no children, or else `phrases`, each under its group.
    """
    given: dict[str, str] = {}
    for group, above in rows:
        above = "" if above is None or str(above) == "<NA>" or above != above else above  # or NaN
        if given.setdefault(group, above) != above:
            raise ValueError(f"{group!r} has two parents: {given[group]!r} and {above!r}.")
    parent: dict[Any, str] = {group: above for group, above in given.items() if above}
    inner = set(parent.values())
    Tree.from_parents(parent | {(g,): g for g in given}, [(g,) for g in given])  # finds any cycle
    if phrases is None:
        return Tree.from_parents(parent, [group for group in given if group not in inner])
    if unknown := sorted(set(phrases.values()) - set(given) - inner):
        raise ValueError(f"These groups hold phrases but have no row: {unknown[:5]}.")
    leaves = {(phrase,): group for phrase, group in phrases.items()}
    names = {group: group for group in [*given, *inner]} | {leaf: leaf[0] for leaf in leaves}
    return Tree.from_parents(parent | leaves, list(leaves), names)
