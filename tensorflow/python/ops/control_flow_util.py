"""Questions about where an operation stands among conds and loops."""

from tensorflow.python.framework.ops import Graph, Operation
from tensorflow.python.ops import control_flow_context


def IsInWhileLoop(op: Operation) -> bool:
  """Returns whether `op` was built within a `while_loop`, however deep."""
  return control_flow_context.loop_of(op._get_control_flow_context()) is not None


def IsInCond(op: Operation) -> bool:
  """Returns whether `op` was built within a branch of a `cond`, however deep."""
  context = op._get_control_flow_context()
  lineage = context.lineage if context else ()
  return any(isinstance(outer, control_flow_context.Branch) for outer in lineage)


def GraphOrParentsInXlaContext(graph: Graph) -> bool:
  """Returns False: no part of a graph is handed to XLA."""
  return False
