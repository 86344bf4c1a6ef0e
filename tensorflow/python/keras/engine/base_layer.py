"""`Layer`: the base of every layer, in Keras, `tf.layers` and the RNN cells."""

import copy
import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from tensorflow.python.framework import dtypes, ops, tensor_shape, tensor_util
from tensorflow.python.keras import activations, constraints, initializers, regularizers
from tensorflow.python.keras.backend import config as backend_config
from tensorflow.python.keras.backend import state
from tensorflow.python.keras.engine import (
  base_layer_utils,
  call_context,
  input_spec,
  layer_state,
  node,
)
from tensorflow.python.keras.engine.input_spec import InputSpec as InputSpec
from tensorflow.python.keras.engine.node import KerasHistory as KerasHistory
from tensorflow.python.keras.engine.node import Node as Node
from tensorflow.python.keras.utils import generic_utils, tf_utils
from tensorflow.python.ops import array_ops, math_ops, variables
from tensorflow.python.ops.variable_creation import VariableAggregation, VariableSynchronization
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export

_KEYWORDS = "input_shape", "batch_input_shape", "batch_size", "weights", "activity_regularizer"

# The modules that read and write an argument, by the last word of its name.
_CODECS: dict[str, Any] = {
  "activation": activations,
  "initializer": initializers,
  "regularizer": regularizers,
  "constraint": constraints,
}


@tf_export("keras.layers.Layer")
class Layer(layer_state.LayerState, node.Connections):
  """A function from tensors to tensors that owns its weights.

  A subclass makes its weights in `build`, which runs before the first call, and its ops in `call`:

      class Scale(tf.keras.layers.Layer):
        def build(self, input_shape):
          self.factor = self.add_weight("factor", input_shape[-1:], initializer="ones")

        def call(self, inputs):
          return inputs * self.factor

  If `call` has an argument `mask` it gets the inputs' masks, and if it has `training` it gets that
  of the enclosing layer's call.

  Args:
    trainable: If False, the weights count as not trainable, and there are no updates.
    name: By default the class's name in snake case, numbered within the graph.
    dtype: The weights' default type; by default that of the first input.
    dynamic: Must be False: a dynamic layer needs eager execution.
    **kwargs: `input_shape` and `batch_size`, or `batch_input_shape`, for a model's first layer;
      `weights` to set once it is built; `activity_regularizer`, a penalty on its outputs.
  """

  _UNOWNED = frozenset(["input_spec", "_initial_weights", "_batch_input_shape", "_config_keys"])
  _config_keys: tuple[str, ...] = ()
  _batch_input_shape: Any  # Only a layer that was given a shape has this.

  def __init__(
    self,
    trainable: bool = True,
    name: str | None = None,
    dtype: Any = None,
    dynamic: bool = False,
    **kwargs: Any,
  ) -> None:
    if "input_dim" in kwargs:
      kwargs.setdefault("input_shape", (kwargs.pop("input_dim"),))
    generic_utils.validate_kwargs(kwargs, _KEYWORDS)
    if dynamic:
      raise ValueError("dynamic=True needs eager execution, which is not supported")
    self._init_state(trainable)
    self._init_set_name(name)
    self._dtype = None if dtype is None else dtypes.as_dtype(dtype).name
    self.built = False
    for attribute, default in (
      ("stateful", False),
      ("supports_masking", False),
      ("input_spec", None),
    ):
      if not hasattr(self, attribute):
        setattr(self, attribute, default)
    self._activity_regularizer = regularizers.get(kwargs.get("activity_regularizer"))
    self._initial_weights = kwargs.get("weights")
    if kwargs.get("batch_input_shape") is not None:
      self._batch_input_shape = tuple(kwargs["batch_input_shape"])
    elif kwargs.get("input_shape") is not None:
      self._batch_input_shape = (kwargs.get("batch_size"), *kwargs["input_shape"])

  def _init_set_name(self, name: Any, zero_based: bool = True) -> None:
    stem = generic_utils.to_snake_case(type(self).__name__)
    self._name = name or state.unique_object_name(stem, zero_based)

  def _configure(self, **arguments: Any) -> None:
    """Keeps a constructor's arguments as attributes, and lists them for `get_config`.

    Activations, initializers, regularizers and constraints may be given by name or config.
    """
    for key, value in arguments.items():
      codec = _CODECS.get(key.rpartition("_")[2])
      setattr(self, key, value if codec is None else codec.get(value))
    self._config_keys = (*self._config_keys, *arguments)

  if TYPE_CHECKING:  # Declares the attributes that `_configure` sets.

    def __getattr__(self, name: str) -> Any: ...

  @property
  def name(self) -> str:
    return self._name

  @property
  def dtype(self) -> Any:
    """The name of the weights' default type. None until it is given or the layer is called."""
    return self._dtype

  @property
  def dynamic(self) -> bool:
    return False

  @property
  def activity_regularizer(self) -> Any:
    """A function of each output, whose result over the batch size joins `losses`."""
    return self._activity_regularizer

  @activity_regularizer.setter
  def activity_regularizer(self, regularizer: Any) -> None:
    self._activity_regularizer = regularizer

  # ---- What subclasses override ----

  def build(self, input_shape: Any) -> None:
    """Makes the weights, given the inputs' TensorShapes."""
    self.built = True

  def call(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
    """Returns the outputs."""
    return inputs

  def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
    """Returns the outputs' masks, which say which time steps count, given those of the inputs."""
    if not self.supports_masking and any(m is not None for m in nest.flatten(mask)):
      raise TypeError(
        f"Layer {self.name} does not support masking, but was passed an input_mask: {mask}"
      )
    return mask if self.supports_masking else None

  def compute_output_shape(self, input_shape: Any) -> Any:
    """Returns the outputs' shapes. By default, a copy of the layer is tried in a scratch graph."""
    if self._sublayers() or (self.weights and type(self).build is Layer.build):
      raise NotImplementedError(f"{type(self).__name__} must implement `compute_output_shape`")
    shapes = tf_utils.convert_shapes(input_shape, to_tuples=False)
    trial = object.__new__(type(self))
    for key, value in vars(self).items():
      vars(trial)[key] = copy.copy(value) if type(value) in (list, dict, set) else value
    dtype = self.dtype or backend_config.floatx()
    with ops.Graph().as_default():
      trial.build(shapes)
      outputs = trial.call(nest.map_structure(lambda s: array_ops.placeholder(dtype, s), shapes))
    return nest.map_structure(lambda output: output.shape, outputs)

  def get_config(self) -> dict[str, Any]:
    """Returns the constructor's arguments as plain data, which `from_config` takes."""
    config = {"name": self.name, "trainable": self.trainable}
    if hasattr(self, "_batch_input_shape"):
      config["batch_input_shape"] = self._batch_input_shape
    config["dtype"] = self.dtype
    for key in self._config_keys:
      value, codec = getattr(self, key), _CODECS.get(key.rpartition("_")[2])
      config[key] = _plain(value) if codec is None else codec.serialize(value)
    return config

  @classmethod
  def from_config(cls, config: dict[str, Any]) -> Any:
    """Makes a new layer, with new weights, from the result of `get_config`."""
    return cls(**config)

  # ---- Weights ----

  def add_weight(
    self,
    name: str | None = None,
    shape: Any = None,
    dtype: Any = None,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool | None = None,
    constraint: Any = None,
    partitioner: Any = None,
    use_resource: bool | None = None,
    synchronization: Any = VariableSynchronization.AUTO,
    aggregation: Any = VariableAggregation.NONE,
    **kwargs: Any,
  ) -> Any:
    """Makes a variable that this layer owns. It is a resource variable by default.

    The arguments are those of `tf.get_variable`; `shape` defaults to a scalar's. `kwargs` may hold
    `collections`, and a `getter` that makes the variable.
    """
    generic_utils.validate_kwargs(kwargs, ["getter", "collections"], "Unknown keyword argument:")
    dtype = dtypes.as_dtype(dtype or self.dtype or backend_config.floatx()).base_dtype
    self._dtype = self._dtype or dtype.name
    if trainable is None:
      trainable = synchronization != VariableSynchronization.ON_READ
    variable = (kwargs.get("getter") or base_layer_utils.make_variable)(
      name=name,
      shape=() if shape is None else shape,
      dtype=dtype,
      initializer=_as_initializer(initializer),
      trainable=trainable,
      constraint=constraints.get(constraint),
      partitioner=partitioner,
      use_resource=use_resource,
      collections=kwargs.get("collections"),
      synchronization=synchronization,
      aggregation=aggregation,
    )
    # A custom getter has the last word.
    self._own(variable, trainable and getattr(variable, "trainable", True))
    if name is not None and isinstance(variable, variables.Variable):
      self._track_trackable(variable, name, overwrite=True)
    if regularizer is not None:
      self._regularize(variable, regularizers.get(regularizer))
    return variable

  def add_variable(self, *args: Any, **kwargs: Any) -> Any:
    """Another name for `add_weight`."""
    return self.add_weight(*args, **kwargs)

  def _regularize(self, variable: Any, regularizer: Callable[[Any], Any], scope: str = "") -> None:
    """Adds a penalty for each part of `variable`, named after `scope` or else after the part."""

    def penalty(part: Any) -> Any:
      with ops._get_graph_from_inputs([part]).as_default(), ops.init_scope():
        with ops.name_scope(f"{scope or part.name.partition(':')[0]}/Regularizer/"):
          return regularizer(part)

    for part in variable if isinstance(variable, variables.PartitionedVariable) else [variable]:
      self.add_loss(functools.partial(penalty, part))

  def _add_configured_weight(self, role: str, shape: Any, name: str = "", **options: Any) -> Any:
    """Adds a weight whose initializer and so on are the attributes `<role>_initializer`, ..."""
    for kind in "initializer", "regularizer", "constraint":
      options.setdefault(kind, getattr(self, f"{role}_{kind}", None))
    options = {"dtype": self.dtype, "trainable": True} | options
    return self.add_weight(name or role, shape, **options)

  # ---- Calling ----

  def _name_scope(self) -> str:
    return self.name

  @property
  def name_scope(self) -> ops.name_scope:
    """A context in which ops are named after the layer."""
    return ops.name_scope(self._name_scope())

  @classmethod
  def with_name_scope(cls, method: Callable[..., Any]) -> Callable[..., Any]:
    """Decorates a method so that it runs in `name_scope`."""

    @functools.wraps(method)
    def scoped(self: Layer, *args: Any, **kwargs: Any) -> Any:
      with self.name_scope:
        return method(self, *args, **kwargs)

    return scoped

  @property
  def _call_fn_args(self) -> tuple[str, ...]:
    """The names of the arguments of `call`."""
    return _parameter_names(getattr(self.call, "__func__", self.call))[
      inspect.ismethod(self.call) :
    ]

  @property
  def _expects_training_arg(self) -> bool:
    return "training" in self._call_fn_args

  def _maybe_build(self, inputs: Any) -> None:
    if self.built:
      return
    input_spec.assert_input_compatibility(self.input_spec, inputs, self.name)
    flat = nest.flatten(inputs)
    if self._dtype is None and flat and tensor_util.is_tensor(flat[0]):
      self._dtype = flat[0].dtype.base_dtype.name
    has_shapes = all(hasattr(x, "shape") for x in flat)
    self.build(nest.map_structure(_shape_of, inputs) if has_shapes else None)
    self.built = True

  def __call__(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
    """Builds the layer if need be, and returns the result of `call`."""
    if "_trainable" not in vars(self):
      raise RuntimeError(f"{type(self).__name__} must call `super().__init__()` before it is used")
    with ops._get_graph_from_inputs(nest.flatten(inputs)).as_default():
      if any(isinstance(x, np.ndarray | float | int) for x in nest.flatten(inputs)):
        inputs = nest.map_structure(_convert_number, inputs)
      if not call_context.current.in_call and base_layer_utils.needs_keras_history(inputs):
        base_layer_utils.create_keras_history(inputs)
      names = self._call_fn_args
      arguments = dict(zip(names[1:], args)) | kwargs
      mask = arguments.get("mask")
      if mask is None and any(node.mask_of(x) is not None for x in nest.flatten(inputs)):
        mask = nest.map_structure(node.mask_of, inputs)
      training = arguments.get("training")
      training = call_context.current.training if training is None else training
      for key, value in ("mask", mask), ("training", training):
        if value is not None and key in names[1 + len(args) :]:
          kwargs[key] = value

      with ops.name_scope(self._name_scope()), call_context.current.enter(training):
        self._maybe_build(inputs)
        input_spec.assert_input_compatibility(self.input_spec, inputs, self.name)
        outputs = self.call(inputs, *args, **kwargs)
        if outputs is None:
          raise ValueError(
            "A layer's `call` method should return a Tensor or a list of Tensors, not None "
            f"(layer: {self.name})."
          )
        if base_layer_utils.have_all_keras_metadata(inputs):
          outputs = _distinct_from(inputs, outputs)
          arguments.pop("mask", None)  # A model works its masks out anew.
          self._add_inbound_node(inputs, outputs, arguments)
        self._regularize_activity(inputs, outputs)
        self._set_masks(inputs, outputs, mask)
      if self._initial_weights is not None:
        self.set_weights(self._initial_weights)
        self._initial_weights = None
    return outputs

  def apply(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
    """Calls the layer."""
    return self(inputs, *args, **kwargs)

  def _regularize_activity(self, inputs: Any, outputs: Any) -> None:
    if self._activity_regularizer is None:
      return
    with ops.name_scope("ActivityRegularizer"):
      for output in nest.flatten(outputs):
        if (loss := self._activity_regularizer(output)) is not None:
          loss = ops.convert_to_tensor(loss)
          self.add_loss(loss / math_ops.cast(array_ops.shape(output)[0], loss.dtype), inputs)

  def _set_masks(self, inputs: Any, outputs: Any, mask: Any) -> None:
    flat = nest.flatten(outputs)
    has_own_rule = type(self).compute_mask is not Layer.compute_mask
    if not (has_own_rule or self.supports_masking):
      return
    if not has_own_rule and all(node.mask_of(output) is not None for output in flat):
      return  # The layers within have set them.
    for output, new in zip(flat, nest.flatten(self.compute_mask(inputs, mask))):
      if hasattr(output, "__dict__"):
        output._keras_mask = new


@functools.lru_cache(maxsize=1024)
def _parameter_names(function: Callable[..., Any]) -> tuple[str, ...]:
  parameters = inspect.signature(function).parameters.values()
  return tuple(p.name for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD))


def _as_initializer(initializer: Any) -> Any:
  """A value, which `get_variable` accepts in place of an initializer, stays as it is."""
  return initializers.get(initializer) if isinstance(initializer, str | dict) else initializer


def _shape_of(x: Any) -> tensor_shape.TensorShape:
  return tensor_shape.as_shape(x.shape)


def _convert_number(x: Any) -> Any:
  return ops.convert_to_tensor(x) if isinstance(x, np.ndarray | float | int) else x


def _distinct_from(inputs: Any, outputs: Any) -> Any:
  """Copies the outputs that are inputs too, since a tensor has only one history."""
  given = {id(x) for x in nest.flatten(inputs)}
  return nest.map_structure(lambda y: array_ops.identity(y) if id(y) in given else y, outputs)


def _plain(value: Any) -> Any:
  """Returns `value` without NumPy's types or the wrappers that track containers."""
  if isinstance(value, np.ndarray | np.generic):
    return value.tolist()
  if isinstance(value, dict):
    return {key: _plain(item) for key, item in value.items()}
  return [_plain(item) for item in value] if isinstance(value, list) else value
