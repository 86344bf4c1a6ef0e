"""What the signatures of an exported model return."""

import abc
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.saved_model import signature_constants, signature_def_utils
from tensorflow.python.util.tf_export import tf_export

DEFAULT_KEY = signature_constants.DEFAULT_SERVING_SIGNATURE_DEF_KEY


@tf_export("estimator.export.ExportOutput")
class ExportOutput(abc.ABC):
  """The outputs of one signature."""

  @abc.abstractmethod
  def as_signature_def(self, receiver_tensors: dict[str, Any]) -> Any:
    """Returns the SignatureDef with these inputs. A ValueError says that they do not suit it."""


def _examples(receiver_tensors: dict[str, Any], kind: str) -> ops.Tensor:
  if [tensor.dtype for tensor in receiver_tensors.values()] != [dtypes.string]:
    raise ValueError(f"{kind} input must be a single string Tensor; got {receiver_tensors}")
  return next(iter(receiver_tensors.values()))


def _is_float_tensor(value: Any) -> bool:
  return isinstance(value, ops.Tensor) and value.dtype.is_floating


@tf_export("estimator.export.ClassificationOutput")
class ClassificationOutput(ExportOutput):
  """Scores, the classes' names, or both, for serialized Examples."""

  def __init__(self, scores: Any = None, classes: Any = None) -> None:
    if scores is not None and not _is_float_tensor(scores):
      raise ValueError(f"Classification scores must be a float32 Tensor; got {scores}")
    if classes is not None and getattr(classes, "dtype", None) != dtypes.string:
      raise ValueError(f"Classification classes must be a string Tensor; got {classes}")
    if scores is None and classes is None:
      raise ValueError("At least one of scores and classes must be set.")
    self.scores = scores
    self.classes = classes

  def as_signature_def(self, receiver_tensors: dict[str, Any]) -> Any:
    examples = _examples(receiver_tensors, "Classification")
    return signature_def_utils.classification_signature_def(examples, self.classes, self.scores)


@tf_export("estimator.export.RegressionOutput")
class RegressionOutput(ExportOutput):
  """A number for each serialized Example."""

  def __init__(self, value: ops.Tensor) -> None:
    if not _is_float_tensor(value):
      raise ValueError(f"Regression output value must be a float32 Tensor; got {value}")
    self.value = value

  def as_signature_def(self, receiver_tensors: dict[str, Any]) -> Any:
    examples = _examples(receiver_tensors, "Regression")
    return signature_def_utils.regression_signature_def(examples, self.value)


@tf_export("estimator.export.PredictOutput")
class PredictOutput(ExportOutput):
  """A dict of tensors, or one that is then called "output", for any inputs."""

  def __init__(self, outputs: Any) -> None:
    self.outputs = named_tensors(outputs, "output")

  def as_signature_def(self, receiver_tensors: dict[str, Any]) -> Any:
    return signature_def_utils.predict_signature_def(receiver_tensors, self.outputs)


def named_tensors(tensors: Any, default_name: str) -> dict[str, Any]:
  """Returns a checked dict of tensors. The parts of a key that is a tuple are joined by "/"."""
  named = {}
  for key, tensor in (tensors if isinstance(tensors, dict) else {default_name: tensors}).items():
    name = "/".join(key) if isinstance(key, tuple) else key
    if not isinstance(name, str):
      raise ValueError(f"The keys of {default_name} tensors must be strings; got {key!r}.")
    if not hasattr(tensor, "graph") or isinstance(tensor, ops.Operation):
      raise ValueError(f"The {default_name} {name} must be a Tensor; got {tensor!r}.")
    named[name] = tensor
  return named


def with_default(outputs: Any, predictions: Any) -> dict[str, ExportOutput]:
  """Returns checked `export_outputs` that include the default signature."""
  if outputs is None:
    return {DEFAULT_KEY: PredictOutput(predictions)}
  if not isinstance(outputs, dict):
    raise TypeError(f"export_outputs must be dict, given: {outputs!r}")
  for output in outputs.values():
    if not isinstance(output, ExportOutput):
      raise TypeError(f"Values in export_outputs must be ExportOutput objects. Given: {output!r}")
  if len(outputs) == 1:
    return outputs | {DEFAULT_KEY: next(iter(outputs.values()))}
  if outputs and DEFAULT_KEY not in outputs:
    raise ValueError(f"Multiple export_outputs were provided, but none is called {DEFAULT_KEY}.")
  return outputs
