"""Group the aspect phrases of reviews, and arrange the groups in a named tree.

The names in `__all__` are the public interface. Submodules are not part of it.
"""

from typing import TYPE_CHECKING, Any

from addml.config import RECIPES, Config
from addml.errors import InputError

if TYPE_CHECKING:
    from addml.api import AspectModel, Result, ask, load

__version__ = "0.1.0"
__all__ = ["RECIPES", "AspectModel", "Config", "InputError", "Result", "ask", "load"]


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that `addml --help` starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'addml' has no attribute {name!r}")
    from addml import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
