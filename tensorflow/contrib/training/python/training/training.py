"""Making a training step, and running it until a hook stops it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import GraphKeys, IndexedSlices, Tensor
from tensorflow.python.ops import array_ops, clip_ops, control_flow_ops, math_ops
from tensorflow.python.platform import tf_logging as logging
from tensorflow.python.summary import summary
from tensorflow.python.training import monitored_session, training_util
from tensorflow.python.training import optimizer as optimizer_lib

Gradients = list[tuple[Any, Any]]
_USE_GLOBAL_STEP = 0  # None means that no step is counted.


def _transformed(grad: Any, function: Callable[[Tensor], Tensor]) -> Any:
  if isinstance(grad, IndexedSlices):
    return IndexedSlices(function(grad.values), grad.indices, grad.dense_shape)
  return None if grad is None else function(grad)


def add_gradients_summaries(grads_and_vars: Gradients) -> list[Tensor]:
  """Adds a histogram of each gradient, and its norm."""
  summaries = []
  for grad, var in grads_and_vars:
    if grad is None:
      logging.info("Var %s has no gradient", var.op.name)
      continue
    values = grad.values if isinstance(grad, IndexedSlices) else grad
    summaries.append(summary.histogram(f"{var.op.name}_gradient", values))
    summaries.append(summary.scalar(f"{var.op.name}_gradient_norm", clip_ops.global_norm([values])))
  return summaries


def clip_gradient_norms(gradients_to_variables: Gradients, max_norm: Any) -> Gradients:
  """Clips each gradient by its own norm."""
  return [
    (_transformed(grad, lambda x: clip_ops.clip_by_norm(x, max_norm)), var)
    for grad, var in gradients_to_variables
  ]


def clip_gradient_norms_fn(max_norm: Any) -> Callable[[Gradients], Gradients]:
  """Returns `clip_gradient_norms` as a `transform_grads_fn`."""
  return lambda gradients_to_variables: clip_gradient_norms(gradients_to_variables, max_norm)


def multiply_gradients(
  grads_and_vars: Gradients, gradient_multipliers: Mapping[Any, Any]
) -> Gradients:
  """Scales the gradients of the variables that are listed, as themselves or by their op's name."""
  if not isinstance(grads_and_vars, list):
    raise ValueError("`grads_and_vars` must be a list.")
  if not gradient_multipliers or not isinstance(gradient_multipliers, Mapping):
    raise ValueError("`gradient_multipliers` must be a dict that is not empty.")

  def multiplied(grad: Any, var: Any) -> Any:
    factor = gradient_multipliers.get(var, gradient_multipliers.get(var.op.name))
    if factor is None:
      return grad
    if grad is None:
      raise ValueError(f"Requested multiple of `None` gradient, for {var.op.name}.")
    return _transformed(grad, lambda x: x * math_ops.cast(factor, x.dtype))

  return [(multiplied(grad, var), var) for grad, var in grads_and_vars]


def create_train_op(
  total_loss: Tensor,
  optimizer: optimizer_lib.Optimizer,
  global_step: Any = _USE_GLOBAL_STEP,
  update_ops: Iterable[Any] | None = None,
  variables_to_train: Any = None,
  transform_grads_fn: Callable[[Gradients], Gradients] | None = None,
  summarize_gradients: bool = False,
  gate_gradients: int = optimizer_lib.Optimizer.GATE_OP,
  aggregation_method: Any = None,
  colocate_gradients_with_ops: bool = False,
  check_numerics: bool = True,
) -> Tensor:
  """Returns a tensor that takes a training step, and yields the loss from before it.

  Args:
    total_loss: What to minimize.
    optimizer: How.
    global_step: The variable that counts steps; by default the graph's, and None for none.
    update_ops: What else to run in each step; by default, the collection UPDATE_OPS.
    variables_to_train: By default, all trainable variables.
    transform_grads_fn: Changes the list of (gradient, variable) pairs before it is applied.
    summarize_gradients: Whether to call `add_gradients_summaries`.
    gate_gradients: See `Optimizer.compute_gradients`, as for the next two.
    aggregation_method: See above.
    colocate_gradients_with_ops: See above.
    check_numerics: Whether a loss that is not finite fails the step.
  """
  if global_step is _USE_GLOBAL_STEP:
    global_step = training_util.get_or_create_global_step()
  collected = ops.get_collection(GraphKeys.UPDATE_OPS)
  update_ops = collected if update_ops is None else list(update_ops)
  if not set(collected) <= set(update_ops):
    logging.warning("update_ops leaves out some of the collection GraphKeys.UPDATE_OPS")
  if update_ops:
    barrier = control_flow_ops.group(*update_ops, name="update_barrier")
    total_loss = control_flow_ops.with_dependencies([barrier], total_loss)

  grads = optimizer.compute_gradients(
    total_loss,
    variables_to_train,
    gate_gradients=gate_gradients,
    aggregation_method=aggregation_method,
    colocate_gradients_with_ops=colocate_gradients_with_ops,
  )
  if transform_grads_fn:
    grads = transform_grads_fn(grads)
  if summarize_gradients:
    with ops.name_scope("summarize_grads"):
      add_gradients_summaries(grads)
  step = optimizer.apply_gradients(grads, global_step=global_step)
  with ops.name_scope("train_op"):
    if check_numerics:
      total_loss = array_ops.check_numerics(total_loss, "LossTensor is inf or nan")
    train_op = control_flow_ops.with_dependencies([step], total_loss)
  ops.add_to_collection(GraphKeys.TRAIN_OP, train_op)
  return train_op


def train(
  train_op: Any,
  logdir: Any,
  master: str = "",
  is_chief: bool = True,
  scaffold: Any = None,
  hooks: Any = None,
  chief_only_hooks: Any = None,
  save_checkpoint_secs: float | None = 600,
  save_summaries_steps: int | None = 100,
  config: Any = None,
  max_wait_secs: float = 7200,
  run_metadata: Any = None,
) -> Any:
  """Runs `train_op` in a `MonitoredTrainingSession` until it stops, and returns the last value."""
  if logdir is None and is_chief:
    if save_summaries_steps:
      raise ValueError("logdir cannot be None when save_summaries_steps is not None")
    if save_checkpoint_secs:
      raise ValueError("logdir cannot be None when save_checkpoint_secs is not None")
  loss = None
  with monitored_session.MonitoredTrainingSession(
    master,
    is_chief,
    logdir,
    scaffold,
    hooks,
    chief_only_hooks,
    save_checkpoint_secs=save_checkpoint_secs,
    save_summaries_steps=save_summaries_steps,
    config=config,
    max_wait_secs=max_wait_secs,
  ) as session:
    while not session.should_stop():
      loss = session.run(train_op, run_metadata=run_metadata)
  return loss
