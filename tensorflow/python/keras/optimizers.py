"""Finding optimizers by name, and using those of `tf.train` in Keras."""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.keras.backend import state
from tensorflow.python.keras.optimizer_v2 import rules
from tensorflow.python.keras.optimizer_v2.optimizer_v2 import OptimizerV2 as Optimizer
from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.ops import variables
from tensorflow.python.training import optimizer as train_optimizer
from tensorflow.python.training.tracking import base as trackable
from tensorflow.python.util.tf_export import tf_export

_NAMES = "SGD", "Adadelta", "Adagrad", "Adam", "Adamax", "Ftrl", "Nadam", "RMSprop"
_CLASSES = {name.lower(): getattr(rules, name) for name in _NAMES}


def _with_arguments(rule: Any, **defaults: Any) -> Any:
  """Returns a subclass of `rule` whose arguments have these defaults, and come in this order."""

  def initialize(self: Any, *args: Any, **kwargs: Any) -> None:
    if len(args) > len(defaults):
      raise TypeError(f"{rule.__name__} takes only {list(defaults)} by position, but got {args}")
    options = defaults | dict(zip(defaults, args)) | kwargs
    rate = options.pop("lr")
    rule.__init__(self, **{"learning_rate": rate} | options)

  return type(rule.__name__, (rule,), {"__init__": initialize, "__module__": __name__})


# Under this module's path, the optimizers are Keras 2.2's, unlike those of `tf.keras.optimizers`.
_BETAS = {"beta_1": 0.9, "beta_2": 0.999}
SGD = _with_arguments(rules.SGD, lr=0.01, momentum=0.0, decay=0.0, nesterov=False)
RMSprop = _with_arguments(rules.RMSprop, lr=0.001, rho=0.9, epsilon=None, decay=0.0)
Adagrad = _with_arguments(
  rules.Adagrad, lr=0.01, epsilon=None, decay=0.0, initial_accumulator_value=0.0
)
Adadelta = _with_arguments(rules.Adadelta, lr=1.0, rho=0.95, epsilon=None, decay=0.0)
Adam = _with_arguments(rules.Adam, lr=0.001, **_BETAS, epsilon=None, decay=0.0, amsgrad=False)
Adamax = _with_arguments(rules.Adamax, lr=0.002, **_BETAS, epsilon=None, decay=0.0)
Nadam = _with_arguments(rules.Nadam, lr=0.002, **_BETAS, epsilon=None, decay=0.004)
Ftrl = rules.Ftrl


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
