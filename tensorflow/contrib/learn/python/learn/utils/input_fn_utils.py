"""What an exported model of `contrib.learn` is fed."""

from collections.abc import Callable
from typing import Any, NamedTuple

from tensorflow.python.estimator.export import export, export_output


class InputFnOps(NamedTuple):
  """The model's features, and the tensors to feed that they come from. `labels` is None."""

  features: Any
  labels: Any
  default_inputs: Any

  @property
  def receiver_tensors(self) -> dict[str, Any]:
    return export_output.named_tensors(self.default_inputs, "input")

  @property
  def receiver_tensors_alternatives(self) -> None:
    return None


def _as_input_fn(receiver_fn: Callable[[], Any]) -> Callable[[], InputFnOps]:
  def input_fn() -> InputFnOps:
    receiver = receiver_fn()
    return InputFnOps(receiver.features, None, receiver.receiver_tensors)

  return input_fn


def build_parsing_serving_input_fn(feature_spec: Any, default_batch_size: Any = None) -> Any:
  """Like `tf.estimator.export.build_parsing_serving_input_receiver_fn`."""
  build = export.build_parsing_serving_input_receiver_fn
  return _as_input_fn(build(feature_spec, default_batch_size))


def build_default_serving_input_fn(features: Any, default_batch_size: Any = None) -> Any:
  """Like `tf.estimator.export.build_raw_serving_input_receiver_fn`."""
  return _as_input_fn(export.build_raw_serving_input_receiver_fn(features, default_batch_size))
