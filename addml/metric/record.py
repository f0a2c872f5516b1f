"""A learned metric as plain data, so that a saved one is read without JAX."""

from dataclasses import dataclass
from typing import Any

from addml.config import Config


@dataclass(frozen=True)
class Metric:
    """A network with its variables, as nested dictionaries of NumPy arrays."""

    config: Config
    params: dict[str, Any]
    views: dict[str, Any]
