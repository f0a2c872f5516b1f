"""Text to vectors: a BERT in Flax, and low-rank adapters for it.

The names in `__all__` are the public interface. They load on first use, so that finding an
encoder's files does not import JAX.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from addml.encoder.adapters import init_adapter, merge_adapter
    from addml.encoder.bert import Bert
    from addml.encoder.encoding import Encoder, load_encoder

__all__ = ["Bert", "Encoder", "init_adapter", "load_encoder", "merge_adapter"]
_MODULES = {
    "Bert": "bert",
    "Encoder": "encoding",
    "init_adapter": "adapters",
    "load_encoder": "encoding",
    "merge_adapter": "adapters",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
