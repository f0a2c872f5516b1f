"""A sweep: one run of a script for each combination of some flags' values."""

from collections.abc import Container, Sequence
from itertools import product

from addml.errors import InputError
from launch import tables
from launch.tables import Row

Point = dict[str, str]
"""A value for each flag that is swept."""


def points(sweeps: Sequence[str], known: Container[str]) -> list[Point]:
    """Every combination, from texts such as "beta=1,2". Widths of layers are joined by an x.

    >>> points(["beta=1,2", "hidden=8x4"], {"beta", "hidden"})
    [{'beta': '1', 'hidden': '8,4'}, {'beta': '2', 'hidden': '8,4'}]
    """
    values = {}
    for sweep in sweeps:
        name, is_set, listed = sweep.partition("=")
        if name not in known or not is_set or name in values:
            raise InputError(f"Cannot sweep {sweep!r}. Name each flag once, like --sweep beta=1,2.")
        given = dict.fromkeys(listed.split(","))
        values[name] = [x.replace("x", ",") if name == "hidden" else x for x in given]
    return [dict(zip(values, chosen, strict=True)) for chosen in product(*values.values())]


def label(point: Point) -> str:
    return " ".join(f"{name}={value}" for name, value in point.items())


def summary(rows: Sequence[Row]) -> str:
    """For each method, a line for each value of "sweep", with its gains over the first."""
    parts = []
    for method in dict.fromkeys(row.get("method") for row in rows):
        own = [row for row in rows if row.get("method") == method]
        scores = [name for name in own[0] if all(isinstance(x.get(name), float) for x in own)]
        parts.append((f"{method}\n\n" if method else "") + tables.compared(own, "sweep", scores))
    return "\n".join(parts)
