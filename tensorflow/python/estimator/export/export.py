"""What the signatures of an exported model are fed."""

import collections
from collections.abc import Callable
from typing import Any, Self

from tensorflow.python.estimator.export.export_output import named_tensors
from tensorflow.python.framework import dtypes
from tensorflow.python.ops import array_ops, parsing_examples
from tensorflow.python.util.tf_export import tf_export

_Receiver = collections.namedtuple(
  "_Receiver", "features receiver_tensors receiver_tensors_alternatives"
)


def _checked_inputs(tensors: Any, alternatives: Any) -> tuple[Any, Any]:
  if not isinstance(alternatives, dict | None):
    raise ValueError(f"receiver_tensors_alternatives must be a dict: {alternatives!r}.")
  if alternatives is not None:
    alternatives = {key: named_tensors(each, "input") for key, each in alternatives.items()}
  return named_tensors(tensors, "input"), alternatives


@tf_export("estimator.export.ServingInputReceiver")
class ServingInputReceiver(_Receiver):
  """The `features` for the model, and the `receiver_tensors` to feed that they come from.

  A single tensor stands for a dict with the key "feature" or "input". Each of the named
  `receiver_tensors_alternatives` is another set of tensors to feed, and gets its own signatures.
  """

  def __new__(
    cls, features: Any, receiver_tensors: Any, receiver_tensors_alternatives: Any = None
  ) -> Self:
    inputs = _checked_inputs(receiver_tensors, receiver_tensors_alternatives)
    checked = named_tensors(features, "feature")
    return super().__new__(cls, features if isinstance(features, dict) else checked, *inputs)


@tf_export("estimator.export.TensorServingInputReceiver")
class TensorServingInputReceiver(_Receiver):
  """Like `ServingInputReceiver`, for a model that takes one tensor and not a dict."""

  def __new__(
    cls, features: Any, receiver_tensors: Any, receiver_tensors_alternatives: Any = None
  ) -> Self:
    named_tensors({"feature": features}, "feature")
    inputs = _checked_inputs(receiver_tensors, receiver_tensors_alternatives)
    return super().__new__(cls, features, *inputs)


SupervisedInputReceiver = collections.namedtuple(
  "SupervisedInputReceiver", "features labels receiver_tensors"
)


@tf_export("estimator.export.build_parsing_serving_input_receiver_fn")
def build_parsing_serving_input_receiver_fn(
  feature_spec: dict[str, Any], default_batch_size: int | None = None
) -> Callable[[], ServingInputReceiver]:
  """Returns a function whose receiver parses the serialized Examples fed as "examples"."""

  def receive() -> ServingInputReceiver:
    examples = array_ops.placeholder(dtypes.string, [default_batch_size], "input_example_tensor")
    features = parsing_examples.parse_example(examples, feature_spec)
    return ServingInputReceiver(features, {"examples": examples})

  return receive


def _placeholders(models: Any, batch_size: int | None) -> Any:
  if isinstance(models, dict):
    return {key: _placeholders(model, batch_size) for key, model in models.items()}
  shape = None if models.shape.ndims is None else [batch_size, *models.shape.as_list()[1:]]
  return array_ops.placeholder(models.dtype, shape, models.op.name)


@tf_export("estimator.export.build_raw_serving_input_receiver_fn")
def build_raw_serving_input_receiver_fn(
  features: dict[str, Any], default_batch_size: int | None = None
) -> Callable[[], ServingInputReceiver]:
  """Returns a function whose receiver is fed tensors like `features`, in another batch size."""

  def receive() -> ServingInputReceiver:
    placeholders = _placeholders(features, default_batch_size)
    return ServingInputReceiver(placeholders, placeholders)

  return receive


@tf_export("estimator.experimental.build_raw_supervised_input_receiver_fn")
def build_raw_supervised_input_receiver_fn(
  features: Any, labels: Any, default_batch_size: int | None = None
) -> Callable[[], SupervisedInputReceiver]:
  """Like `build_raw_serving_input_receiver_fn`, with labels, to export training or evaluation."""
  if both := named_tensors(features, "input").keys() & named_tensors(labels, "label").keys():
    raise ValueError(f"Features and labels must have distinct keys. Found in both: {sorted(both)}")

  def receive() -> SupervisedInputReceiver:
    x, y = _placeholders(features, default_batch_size), _placeholders(labels, default_batch_size)
    return SupervisedInputReceiver(x, y, named_tensors(x, "input") | named_tensors(y, "label"))

  return receive
