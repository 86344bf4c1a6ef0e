"""The set operations, under the module path that programs import them from."""

from tensorflow.python.ops.sets_impl import set_difference, set_intersection, set_size, set_union

__all__ = ["set_difference", "set_intersection", "set_size", "set_union"]
