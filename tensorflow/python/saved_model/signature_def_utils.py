"""SignatureDefs: the named inputs and outputs by which a SavedModel is called."""

from collections.abc import Mapping
from typing import Any

from tensorflow.core.protobuf import meta_graph_pb2
from tensorflow.python.framework import dtypes, errors, ops
from tensorflow.python.saved_model import signature_constants as keys
from tensorflow.python.saved_model import utils
from tensorflow.python.util.tf_export import tf_export

Named = Mapping[str, Any]


@tf_export("saved_model.build_signature_def", "saved_model.signature_def_utils.build_signature_def")
def build_signature_def(
  inputs: Named | None = None, outputs: Named | None = None, method_name: str | None = None
) -> Any:
  """Returns a SignatureDef, given TensorInfos by name."""
  return meta_graph_pb2.SignatureDef(
    inputs=dict(inputs or {}), outputs=dict(outputs or {}), method_name=method_name
  )


def _from_tensors(inputs: Named, outputs: Named, method_name: str) -> Any:
  def describe(tensors: Named) -> Named:
    return {key: utils.build_tensor_info(tensor) for key, tensor in tensors.items()}

  return build_signature_def(describe(inputs), describe(outputs), method_name)


def _check(label: str, tensor: Any, dtype: dtypes.DType) -> None:
  if tensor is None:
    raise ValueError(f"{label} cannot be None.")
  if not isinstance(tensor, ops.Tensor) or tensor.dtype.base_dtype != dtype:
    raise ValueError(f"{label} must be a {dtype.name} Tensor, not {tensor!r}.")


@tf_export(
  "saved_model.regression_signature_def", "saved_model.signature_def_utils.regression_signature_def"
)
def regression_signature_def(examples: ops.Tensor, predictions: ops.Tensor) -> Any:
  """Returns the signature that takes serialized Examples to float32 predictions."""
  _check("Regression examples", examples, dtypes.string)
  _check("Regression predictions", predictions, dtypes.float32)
  inputs, outputs = {keys.REGRESS_INPUTS: examples}, {keys.REGRESS_OUTPUTS: predictions}
  return _from_tensors(inputs, outputs, keys.REGRESS_METHOD_NAME)


@tf_export(
  "saved_model.classification_signature_def",
  "saved_model.signature_def_utils.classification_signature_def",
)
def classification_signature_def(
  examples: ops.Tensor, classes: ops.Tensor | None, scores: ops.Tensor | None
) -> Any:
  """Returns the signature that takes serialized Examples to string classes, scores or both."""
  _check("Classification examples", examples, dtypes.string)
  outputs = {}
  if classes is not None:
    _check("Classification classes", classes, dtypes.string)
    outputs[keys.CLASSIFY_OUTPUT_CLASSES] = classes
  if scores is not None:
    _check("Classification scores", scores, dtypes.float32)
    outputs[keys.CLASSIFY_OUTPUT_SCORES] = scores
  if not outputs:
    raise ValueError("Classification classes and scores cannot both be None.")
  return _from_tensors({keys.CLASSIFY_INPUTS: examples}, outputs, keys.CLASSIFY_METHOD_NAME)


@tf_export(
  "saved_model.predict_signature_def", "saved_model.signature_def_utils.predict_signature_def"
)
def predict_signature_def(inputs: Named, outputs: Named) -> Any:
  """Returns the signature that takes any tensors to any others, each by name."""
  for label, tensors in ("inputs", inputs), ("outputs", outputs):
    if not tensors:
      raise ValueError(f"Prediction {label} cannot be None or empty.")
  return _from_tensors(inputs, outputs, keys.PREDICT_METHOD_NAME)


def _supervised(method_name: str, inputs: Named, *output_groups: Named | None) -> Any:
  if not inputs:
    raise ValueError(f"{method_name} inputs cannot be None or empty.")
  outputs = {key: tensor for group in output_groups for key, tensor in (group or {}).items()}
  return _from_tensors(inputs, outputs, method_name)


def supervised_train_signature_def(
  inputs: Named, loss: Named, predictions: Named | None = None, metrics: Named | None = None
) -> Any:
  """Returns the signature of a training step. Each argument holds tensors by name."""
  return _supervised(keys.SUPERVISED_TRAIN_METHOD_NAME, inputs, loss, predictions, metrics)


def supervised_eval_signature_def(
  inputs: Named, loss: Named, predictions: Named | None = None, metrics: Named | None = None
) -> Any:
  """Returns the signature of an evaluation step. Each argument holds tensors by name."""
  return _supervised(keys.SUPERVISED_EVAL_METHOD_NAME, inputs, loss, predictions, metrics)


@tf_export("saved_model.is_valid_signature", "saved_model.signature_def_utils.is_valid_signature")
def is_valid_signature(signature_def: Any) -> bool:
  """Returns whether this is a valid signature for prediction, regression or classification."""
  if signature_def is None:
    return False
  inputs, outputs = (
    {key: info.dtype for key, info in infos.items()}
    for infos in (signature_def.inputs, signature_def.outputs)
  )
  string, float32 = dtypes.string.as_datatype_enum, dtypes.float32.as_datatype_enum
  if signature_def.method_name == keys.REGRESS_METHOD_NAME:
    return inputs == {keys.REGRESS_INPUTS: string} and outputs == {keys.REGRESS_OUTPUTS: float32}
  if signature_def.method_name == keys.CLASSIFY_METHOD_NAME:
    allowed = {keys.CLASSIFY_OUTPUT_CLASSES: string, keys.CLASSIFY_OUTPUT_SCORES: float32}
    takes_examples = inputs == {keys.CLASSIFY_INPUTS: string}
    return takes_examples and bool(outputs) and outputs.items() <= allowed.items()
  return signature_def.method_name == keys.PREDICT_METHOD_NAME and bool(inputs and outputs)


def op_signature_def(op: ops.Operation, key: str) -> Any:
  """Returns a signature whose one output, `key`, is an operation."""
  return build_signature_def(outputs={key: utils.build_tensor_info_from_op(op)})


def load_op_from_signature_def(
  signature_def: Any, key: str, import_scope: str | None = None
) -> Any:
  """Returns the default graph's operation that an `op_signature_def` names."""
  if key not in signature_def.outputs:
    raise errors.NotFoundError(None, None, f"The signature has no output {key!r}.")
  return utils.get_element_from_tensor_info(signature_def.outputs[key], None, import_scope)
