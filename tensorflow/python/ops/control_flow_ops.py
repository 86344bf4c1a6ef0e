"""Control flow, under the module path that programs import it from."""

from tensorflow.python.ops.control_flow_cond import case, cond, switch_case
from tensorflow.python.ops.control_flow_primitives import (
  group,
  merge,
  no_op,
  switch,
  tuple,
  with_dependencies,
)
from tensorflow.python.ops.control_flow_while import while_loop
from tensorflow.python.ops.logging_ops import Assert

__all__ = [
  "Assert",
  "case",
  "cond",
  "group",
  "merge",
  "no_op",
  "switch",
  "switch_case",
  "tuple",
  "while_loop",
  "with_dependencies",
]
