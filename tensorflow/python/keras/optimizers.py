"""Finding optimizers by name, and using those of `tf.train` in Keras."""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.keras.backend import state
from tensorflow.python.keras.optimizer_v2.optimizer_v2 import OptimizerV2 as Optimizer
from tensorflow.python.keras.optimizer_v2.rules import (
  SGD,
  Adadelta,
  Adagrad,
  Adam,
  Adamax,
  Ftrl,
  Nadam,
  RMSprop,
)
from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.ops import variables
from tensorflow.python.training import optimizer as train_optimizer
from tensorflow.python.training.tracking import base as trackable
from tensorflow.python.util.tf_export import tf_export

_CLASSES = {
  c.__name__.lower(): c for c in (SGD, Adadelta, Adagrad, Adam, Adamax, Ftrl, Nadam, RMSprop)
}


class TFOptimizer(trackable.Trackable):
  """Lets a model train with an optimizer of `tf.train`. Checkpoints hold its state; HDF5 cannot."""

  def __init__(self, optimizer: Any, iterations: Any = None) -> None:
    self.optimizer = self._track_trackable(optimizer, "optimizer")
    if iterations is None:
      with ops.name_scope("TFOptimizer"):
        iterations = variables.Variable(
          0, False, name="iterations", dtype=dtypes.int64, use_resource=True
        )
      state.track_variable(iterations)
    self.iterations = self._track_trackable(iterations, "global_step")

  def get_updates(self, loss: Any, params: Any) -> list[Any]:
    before = set(map(id, variables.global_variables()))
    with ops.name_scope("training"):
      step = self.optimizer.minimize(loss, self.iterations, params)
    for variable in variables.global_variables():
      if id(variable) not in before:
        state.track_variable(variable)
    return [step]


@tf_export("keras.optimizers.serialize")
def serialize(optimizer: Any) -> Any:
  """Returns the class name and the config."""
  return generic_utils.serialize_keras_object(optimizer)


@tf_export("keras.optimizers.deserialize")
def deserialize(config: Any, custom_objects: Any = None) -> Any:
  """Undoes `serialize`. The names of the built-in classes may be in any case."""
  name = config["class_name"]
  built_in = {name: _CLASSES.get(name.lower())}
  return generic_utils.deserialize_keras_object(config, built_in, custom_objects, "optimizer")


@tf_export("keras.optimizers.get")
def get(identifier: Any) -> Any:
  """Returns the optimizer that a name, a config or an optimizer of `tf.train` stands for."""
  if isinstance(identifier, Optimizer | TFOptimizer):
    return identifier
  if isinstance(identifier, train_optimizer.Optimizer):
    return TFOptimizer(identifier)
  if isinstance(identifier, str):
    return deserialize({"class_name": identifier, "config": {}})
  if isinstance(identifier, dict):
    return deserialize(identifier)
  raise ValueError(f"Could not interpret optimizer identifier: {identifier!r}")
