"""`map_fn`, under the other module path that programs import it from."""

from tensorflow.python.ops.functional_ops import map_fn

__all__ = ["map_fn"]
