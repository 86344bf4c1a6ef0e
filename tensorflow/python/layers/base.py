"""`tf.layers.Layer`: a layer whose variables come from `get_variable`, to be shared by name."""

import contextlib
import copy
import inspect
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.keras import regularizers
from tensorflow.python.keras.engine import base_layer
from tensorflow.python.keras.engine.input_spec import InputSpec as InputSpec
from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.ops import init_ops, variable_scope
from tensorflow.python.ops.variable_creation import VariableAggregation, VariableSynchronization
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export

# Default arguments.
ZEROS, ONES = init_ops.Zeros(), init_ops.Ones()


class _Style:
  is_keras = False


@tf_export("layers.experimental.set_keras_style")
def set_keras_style() -> None:
  """Makes later layers and RNN cells own their variables as Keras's do, without variable scopes."""
  _Style.is_keras = True


@tf_export("layers.experimental.keras_style_scope")
@contextlib.contextmanager
def keras_style_scope() -> Iterator[None]:
  """Calls `set_keras_style` for the length of a `with` block."""
  outer, _Style.is_keras = _Style.is_keras, True
  try:
    yield
  finally:
    _Style.is_keras = outer


@tf_export("layers.Layer")
class Layer(base_layer.Layer):
  """A Keras layer that lives in a variable scope, which its first call opens.

  Its penalties join `GraphKeys.REGULARIZATION_LOSSES`, and its updates `GraphKeys.UPDATE_OPS`.
  The keyword `_scope` names the scope exactly, where `name` is made unique; `_reuse` shares the
  variables that are in it.
  """

  def __init__(
    self, trainable: bool = True, name: Any = None, dtype: Any = None, **kwargs: Any
  ) -> None:
    scope, self._reuse = kwargs.pop("_scope", None), kwargs.pop("_reuse", None)
    self._keras_style = _Style.is_keras
    self._scope: Any = None
    self._current_scope: Any = None
    self._graph: ops.Graph | None = None
    self._use_resource_variables = False
    super().__init__(trainable=trainable, name=name, dtype=dtype, **kwargs)
    if self._keras_style:
      _refuse_in_keras_style(scope=scope, reuse=self._reuse)
    elif scope:
      with variable_scope.variable_scope(scope) as self._scope:
        pass

  def _init_set_name(self, name: Any, zero_based: bool = False) -> None:
    name = name.name if isinstance(name, variable_scope.VariableScope) else name
    self._base_name = name or generic_utils.to_snake_case(type(self).__name__)
    super()._init_set_name(name, zero_based)

  @property
  def graph(self) -> ops.Graph | None:
    """The graph of the first call."""
    return self._graph

  @property
  def scope_name(self) -> str:
    """The name of the variable scope."""
    if self._scope is None:
      raise ValueError(
        f'No name available for layer scope because the layer "{self.name}" has not been used yet.'
      )
    return self._scope.name

  def _set_scope(self, scope: Any = None) -> None:
    if self._scope is None:
      if scope is None and self._reuse:
        scope = self._base_name
      with variable_scope.variable_scope(scope, self._base_name) as self._scope:
        pass

  @contextlib.contextmanager
  def _in_scope(self) -> Iterator[variable_scope.VariableScope]:
    reuse = self.built or self._reuse
    with variable_scope.variable_scope(
      self._scope, reuse=reuse, auxiliary_name_scope=False
    ) as scope:
      self._current_scope = scope
      yield scope

  def _name_scope(self) -> str:
    if self._current_scope is None:
      return super()._name_scope()
    return self._current_scope.original_name_scope

  def add_weight(  # type: ignore[override]
    self,
    name: str,
    shape: Any,
    dtype: Any = None,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool | None = None,
    constraint: Any = None,
    use_resource: bool | None = None,
    synchronization: Any = VariableSynchronization.AUTO,
    aggregation: Any = VariableAggregation.NONE,
    partitioner: Any = None,
    **kwargs: Any,
  ) -> Any:
    """Calls `get_variable` in the layer's scope. Only a new variable gets `regularizer`."""
    arguments = generic_utils.arguments_of(locals())
    if self._keras_style:
      return super().add_weight(**arguments)
    if trainable is None:
      trainable = synchronization != VariableSynchronization.ON_READ
    arguments |= {
      "regularizer": None,
      "trainable": bool(trainable and self.trainable),
      "use_resource": use_resource or self._use_resource_variables or None,
      "getter": variable_scope.get_variable,
    }
    self._set_scope()
    made = ops.get_default_graph()._outermost.get_collection_ref(ops.GraphKeys.GLOBAL_VARIABLES)
    count = len(made)
    with self._in_scope(), ops.name_scope(self._name_scope()) as prefix:
      variable = super().add_weight(**arguments)
      if regularizer is not None and len(made) > count:
        self._regularize(variable, regularizers.get(regularizer), prefix + name)
    return variable

  def add_loss(self, losses: Any, inputs: Any = None) -> None:
    known = {id(loss) for loss in self._own_losses()}
    super().add_loss(losses, inputs)
    new = [loss for loss in self._own_losses() if id(loss) not in known]
    _add_elements_to_collection(new, ops.GraphKeys.REGULARIZATION_LOSSES)

  def __call__(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
    """Like a Keras layer's. In the first call, the keyword `scope` can name the variable scope."""
    scope = kwargs.pop("scope", None)
    if self._keras_style:
      _refuse_in_keras_style(scope=scope)
      return super().__call__(inputs, *args, **kwargs)
    graph = ops._get_graph_from_inputs(nest.flatten(inputs))
    self._graph = self._graph or graph
    with graph.as_default():
      self._set_scope(scope)
      with self._in_scope() as scope:
        if "scope" in self._call_fn_args[1 + len(args) :]:
          kwargs["scope"] = scope
        outputs = super().__call__(inputs, *args, **kwargs)
      _add_elements_to_collection(self.updates, ops.GraphKeys.UPDATE_OPS)
    return outputs

  def __deepcopy__(self, memo: dict[int, Any]) -> "Layer":
    """Copies the layer, but shares its graph, scope, tensors and variables."""
    result = memo[id(self)] = object.__new__(type(self))
    for key, value in vars(self).items():
      shared = key in ("_graph", "_scope", "_current_scope")
      for item in nest.flatten(value) if isinstance(value, list | tuple) else [value]:
        if shared or isinstance(item, ops.Tensor) or hasattr(item, "_as_graph_element"):
          memo[id(item)] = item
    vars(result).update(copy.deepcopy(vars(self), memo))
    return result


def _refuse_in_keras_style(**arguments: Any) -> None:
  for name, value in arguments.items():
    if value is not None:
      raise ValueError(f"{name} argument not allowed when keras style layers are enabled: {value}")


def _add_elements_to_collection(elements: Iterable[Any], collection_list: Any) -> None:
  """Adds to each collection the elements that it lacks."""
  if elements := nest.flatten(elements):
    for name in nest.flatten(collection_list):
      collection = ops.get_collection_ref(name)
      known = {id(item) for item in collection}
      collection += [element for element in elements if id(element) not in known]


def as_function(layer_class: type, **extra: Any) -> Callable[..., Any]:
  """Returns `function(inputs, <the class's arguments>)`, which applies a new layer.

  `extra` is `reuse=None` for a layer that has variables; its `name` is then the exact scope.
  """
  kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
  own = [p for p in inspect.signature(layer_class).parameters.values() if p.kind is kind]
  more = [inspect.Parameter(name, kind, default=default) for name, default in extra.items()]
  signature = inspect.Signature([inspect.Parameter("inputs", kind), *own, *more])
  name = generic_utils.to_snake_case(layer_class.__name__)

  def function(*args: Any, **kwargs: Any) -> Any:
    try:
      options = signature.bind(*args, **kwargs).arguments
    except TypeError as error:
      raise TypeError(f"{name}() {error}") from None
    inputs = options.pop("inputs")
    with ops._get_graph_from_inputs([inputs]).as_default():
      if extra:
        options |= {"_reuse": options.pop("reuse", None), "_scope": options.get("name")}
      return layer_class(**options)(inputs)

  function.__name__ = function.__qualname__ = name
  function.__module__ = layer_class.__module__
  function.__doc__ = f"Applies a new `{layer_class.__name__}` layer. {layer_class.__doc__}"
  function.__signature__ = signature  # type: ignore[attr-defined]
  return function
