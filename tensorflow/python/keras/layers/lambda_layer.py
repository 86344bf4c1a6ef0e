"""A function as a layer."""

import base64
import importlib.util
import marshal
import sys
import types
from typing import Any

from tensorflow.python.keras.engine.base_layer import Layer
from tensorflow.python.keras.utils import generic_utils, tf_utils
from tensorflow.python.ops import variable_creation
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export

# For each argument that may be a function, the config's keys for its kind and its module.
_FUNCTION_KEYS = {
  "function": ("function_type", "module"),
  "output_shape": ("output_shape_type", "output_shape_module"),
  "mask": ("mask_type", "mask_module"),
}


@tf_export("keras.layers.Lambda")
class Lambda(Layer):
  """Returns `function(inputs, **arguments)`, with `mask` and `training` if it takes them.

  Args:
    output_shape: Without the batch axis; or a function from the input's whole shape to the
      output's. By default it is inferred.
    mask: The output's mask, or a function of the inputs and their masks that returns it.
  """

  def __init__(
    self,
    function: Any,
    output_shape: Any = None,
    mask: Any = None,
    arguments: dict[str, Any] | None = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(**kwargs)
    self.function, self.arguments = function, arguments or {}
    self._output_shape, self.mask = output_shape, mask
    self.supports_masking = mask is not None
    self._variables_by_name: dict[Any, Any] = {}

  def _create_once(self, create: Any, **arguments: Any) -> Any:
    """Gives each later call the named variables that the function made in the first."""
    name = arguments.get("name")
    if name not in self._variables_by_name:
      variable = create(**arguments)
      self._own(variable, variable.trainable)
      if name is None:
        return variable
      self._variables_by_name[name] = variable
    return self._variables_by_name[name]

  def call(self, inputs: Any, mask: Any = None, training: Any = None) -> Any:
    arguments = dict(self.arguments)
    for key, value in ("mask", mask), ("training", training):
      if key not in arguments and generic_utils.has_arg(self.function, key):
        arguments[key] = value
    with variable_creation.variable_creator_scope(self._create_once):
      return self.function(inputs, **arguments)

  def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
    return self.mask(inputs, mask) if callable(self.mask) else self.mask

  @tf_utils.shape_type_conversion
  def compute_output_shape(self, input_shape: Any) -> Any:
    if self._output_shape is None:
      try:
        return super().compute_output_shape(input_shape)
      except (TypeError, ValueError) as error:
        raise NotImplementedError(
          f"We could not automatically infer the shape of the output of {self.name}. Please "
          "specify `output_shape` for this Lambda."
        ) from error
    if callable(self._output_shape):
      return self._output_shape(input_shape)
    batch = nest.flatten(tf_utils.convert_shapes(input_shape, to_tuples=False))[0][:1]
    items = tf_utils.convert_shapes(self._output_shape, to_tuples=False)
    return nest.map_structure(batch.concatenate, items)

  def get_config(self) -> dict[str, Any]:
    config = super().get_config() | {"arguments": dict(self.arguments)}
    values = {"function": self.function, "output_shape": self._output_shape}
    for key, value in (values | ({} if self.mask is None else {"mask": self.mask})).items():
      kind_key, module_key = _FUNCTION_KEYS[key]
      config[module_key] = getattr(value, "__module__", None) if callable(value) else None
      config[key], config[kind_key] = _dump(value)
    return config

  @classmethod
  def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> "Lambda":
    config = dict(config)
    for key, (kind_key, module_key) in _FUNCTION_KEYS.items():
      kind, module = config.pop(kind_key, "raw"), config.pop(module_key, None)
      scope = vars(sys.modules[module]) if module in sys.modules else {}
      scope = scope | generic_utils.get_custom_objects() | (custom_objects or {})
      if kind == "function":
        config[key] = generic_utils.deserialize_keras_object(config[key], scope, None, "function")
      elif kind == "lambda":
        config[key] = _load(config[key], scope, config.get("name"))
    return cls(**config)


def _dump(value: Any) -> tuple[Any, str]:
  """Stores one of our own functions by name, and the user's as bytecode with its version."""
  if not callable(value):
    return value, "raw"
  is_ours = str(getattr(value, "__module__", "")).startswith("tensorflow.python.")
  if not isinstance(value, types.FunctionType) or (is_ours and "<" not in value.__qualname__):
    return value.__name__, "function"
  code = base64.b64encode(importlib.util.MAGIC_NUMBER + marshal.dumps(value.__code__)).decode()
  closure = value.__closure__ and tuple(cell.cell_contents for cell in value.__closure__)
  return (code, value.__defaults__, closure), "lambda"


def _load(stored: Any, scope: dict[str, Any], layer: Any) -> Any:
  code, defaults, closure = stored
  data, version = base64.b64decode(code), importlib.util.MAGIC_NUMBER
  if not data.startswith(version):
    raise ValueError(
      f"The Lambda layer {layer} was stored as the bytecode of another version of Python. Build "
      "the model with its own code, and then call `load_weights`."
    )
  cells = closure and tuple(types.CellType(value) for value in closure)
  body = marshal.loads(data[len(version) :])
  return types.FunctionType(body, scope, body.co_name, defaults and tuple(defaults), cells)
