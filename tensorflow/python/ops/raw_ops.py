"""`tf.raw_ops`: a function for each op, under the op's own name, that takes only keywords."""

import functools
import importlib
import sys
import typing  # `Any` is an op's name here.
from collections.abc import Callable

from tensorflow.python.ops import gen_raw_ops
from tensorflow.python.util.tf_export import tf_export

_this_module = tf_export("raw_ops")(sys.modules[__name__])


def __getattr__(op_type: str) -> Callable[..., typing.Any]:
  if op_type not in gen_raw_ops.WRAPPERS:
    raise AttributeError(f"There is no op named {op_type!r}")
  module, name = gen_raw_ops.WRAPPERS[op_type]
  wrapper = getattr(importlib.import_module(f"{__package__}.{module}"), name)

  @functools.wraps(wrapper)
  def raw_op(*args: typing.Any, **kwargs: typing.Any) -> typing.Any:
    if args:
      raise TypeError(f"{op_type} only takes keyword args. Please pass these args as kwargs.")
    return wrapper(**kwargs)

  raw_op.__name__ = raw_op.__qualname__ = op_type
  globals()[op_type] = raw_op
  return raw_op


def __dir__() -> list[str]:
  return sorted(gen_raw_ops.WRAPPERS)
