"""Training with a scaled loss."""

from collections.abc import Iterable
from typing import Any

from tensorflow.python.client import default_config
from tensorflow.python.framework import ops, smart_cond
from tensorflow.python.framework.ops import IndexedSlices, Operation
from tensorflow.python.ops import control_flow_ops, math_ops
from tensorflow.python.training.experimental import loss_scale as loss_scales
from tensorflow.python.training.optimizer import Optimizer
from tensorflow.python.training.tracking.base import TrackableReference
from tensorflow.python.training.wrapping_optimizer import WrappingOptimizer
from tensorflow.python.util.tf_export import tf_export


def _times(x: Any, factor: ops.Tensor) -> Any:
  if isinstance(x, IndexedSlices):
    return IndexedSlices(_times(x.values, factor), x.indices, x.dense_shape)
  return None if x is None else x * math_ops.cast(factor, x.dtype.base_dtype)


@tf_export("train.experimental.MixedPrecisionLossScaleOptimizer")
class MixedPrecisionLossScaleOptimizer(WrappingOptimizer):
  """Has `opt` differentiate the loss times a factor, and divides the gradients by that.

  `loss_scale` is a `LossScale`, a number or "dynamic". A step that it skips changes neither the
  variables nor the global step.
  """

  def __init__(self, opt: Optimizer, loss_scale: Any) -> None:
    if not isinstance(opt, Optimizer):
      raise ValueError(f'"opt" must be an instance of tf.train.Optimizer, but got: {type(opt)}')
    super().__init__(opt, opt._use_locking, opt.get_name())
    self._loss_scale = self._track_trackable(loss_scales.get(loss_scale), "loss_scale")

  @property
  def _checkpoint_dependencies(self) -> list[TrackableReference]:
    return super()._checkpoint_dependencies + self._opt._checkpoint_dependencies

  def compute_gradients(self, loss: Any, *args: Any, **kwargs: Any) -> list[tuple[Any, Any]]:
    loss = ops.convert_to_tensor(loss() if callable(loss) else loss)
    with loss.graph.as_default():
      scale = self._loss_scale()
      pairs = self._opt.compute_gradients(_times(loss, scale), *args, **kwargs)
      inverse = 1 / scale
      return [(_times(grad, inverse), var) for grad, var in pairs]

  def apply_gradients(
    self, grads_and_vars: Iterable[tuple[Any, Any]], global_step: Any = None, name: Any = None
  ) -> Operation:
    pairs = list(grads_and_vars)
    with ops._get_graph_from_inputs(var for _, var in pairs).as_default():
      update, is_good = self._loss_scale.update([grad for grad, _ in pairs])
      step = smart_cond.smart_cond(
        is_good,
        lambda: self._opt.apply_gradients(pairs, global_step, name),
        control_flow_ops.no_op,
      )
      return control_flow_ops.group(step, update)


@tf_export("train.experimental.enable_mixed_precision_graph_rewrite")
def enable_mixed_precision_graph_rewrite(opt: Optimizer, loss_scale: Any = "dynamic") -> Optimizer:
  """Returns `opt` with a scaled loss, and sets the option `auto_mixed_precision` of `tf.config`.

  That permits float16 in place of float32. Headrace keeps every op's own type.
  """
  if isinstance(opt, MixedPrecisionLossScaleOptimizer):
    raise ValueError('"opt" must not already be a MixedPrecisionLossScaleOptimizer.')
  wrapped = MixedPrecisionLossScaleOptimizer(opt, loss_scale)
  default_config.set_experimental_options({"auto_mixed_precision": True})
  return wrapped


@tf_export("train.experimental.disable_mixed_precision_graph_rewrite")
def disable_mixed_precision_graph_rewrite() -> None:
  """Clears the option `auto_mixed_precision`. Optimizers go on scaling their losses."""
  default_config.set_experimental_options({"auto_mixed_precision": False})
