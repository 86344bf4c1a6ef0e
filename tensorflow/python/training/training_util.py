"""The global step: the variable that counts training steps."""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import GraphKeys, Tensor
from tensorflow.python.ops import init_ops, state_ops, variable_scope, variables
from tensorflow.python.util.tf_export import tf_export

GLOBAL_STEP_READ_KEY = "global_step_read_op_cache"


@tf_export("train.global_step")
def global_step(sess: Any, global_step_tensor: Any) -> int:
  """Returns the value of `global_step_tensor` in `sess`."""
  return int(sess.run(global_step_tensor))


@tf_export("train.get_global_step")
def get_global_step(graph: ops.Graph | None = None) -> Any:
  """Returns the graph's one registered global step, or else its "global_step:0", or else None."""
  graph = graph or ops.get_default_graph()
  candidates = graph.get_collection(GraphKeys.GLOBAL_STEP)
  if not candidates:
    try:
      candidates = [graph.get_tensor_by_name("global_step:0")]
    except KeyError:
      return None
  if len(candidates) > 1:
    return None
  assert_global_step(candidates[0])
  return candidates[0]


@tf_export("train.create_global_step")
def create_global_step(graph: ops.Graph | None = None) -> variables.Variable:
  """Adds the global step, an int64 that starts at zero."""
  graph = graph or ops.get_default_graph()
  if get_global_step(graph) is not None:
    raise ValueError('"global_step" already exists.')
  with graph.as_default():
    return variable_scope.get_variable(
      GraphKeys.GLOBAL_STEP,
      [],
      dtypes.int64,
      init_ops.Zeros(),
      regularizer=variable_scope.no_regularizer,
      trainable=False,
      collections=[GraphKeys.GLOBAL_VARIABLES, GraphKeys.GLOBAL_STEP],
      aggregation=variables.VariableAggregation.ONLY_FIRST_REPLICA,
    )


@tf_export("train.get_or_create_global_step")
def get_or_create_global_step(graph: ops.Graph | None = None) -> Any:
  """Returns the global step, which is added if there is none."""
  step = get_global_step(graph)
  return create_global_step(graph) if step is None else step


@tf_export("train.assert_global_step")
def assert_global_step(global_step_tensor: Any) -> None:
  """Raises TypeError unless the argument is a variable or tensor that holds one integer."""
  step = global_step_tensor
  if not isinstance(step, variables.Variable | Tensor):
    raise TypeError(f'Existing "global_step" must be a Variable or Tensor: {step!r}.')
  if not step.dtype.base_dtype.is_integer:
    raise TypeError(f'Existing "global_step" does not have integer type: {step.dtype}')
  if step.shape.rank:
    raise TypeError(f'Existing "global_step" is not scalar: {step.shape}')


def _get_or_create_global_step_read(graph: ops.Graph | None = None) -> Tensor | None:
  """Returns a copy of the global step, which a run's increment leaves alone; None without one."""
  graph = graph or ops.get_default_graph()
  if reads := graph.get_collection(GLOBAL_STEP_READ_KEY):
    return reads[0]
  step = get_global_step(graph)
  if step is None:
    return None
  with graph.as_default(), graph.control_dependencies(None), graph.name_scope(f"{step.op.name}/"):
    read = step + 0
  graph.add_to_collection(GLOBAL_STEP_READ_KEY, read)
  return read


def _increment_global_step(increment: Any, graph: ops.Graph | None = None) -> Tensor:
  """Returns an op that raises the global step, after `_get_or_create_global_step_read` is read."""
  graph = graph or ops.get_default_graph()
  step = get_global_step(graph)
  if step is None:
    raise ValueError("There is no global step to increment. Call tf.train.create_global_step.")
  read = _get_or_create_global_step_read(graph)
  with graph.as_default(), graph.name_scope(f"{step.op.name}/"), graph.control_dependencies([read]):
    return state_ops.assign_add(step, increment)
