"""`variable_scope` and `get_variable`: naming variables, and sharing them by name."""

import collections
import contextlib
import copy
import functools
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.ops import variable_base, variable_creation, variable_store
from tensorflow.python.ops.variable_creation import VariableAggregation, VariableSynchronization
from tensorflow.python.util.function_utils import accepts_keyword
from tensorflow.python.util.tf_export import tf_export

# Programs import these from this module.
AUTO_REUSE = variable_store.AUTO_REUSE
variable = variable_base.Variable
variable_creator_scope = variable_creation.variable_creator_scope
enable_resource_variables = variable_creation.enable_resource_variables
disable_resource_variables = variable_creation.disable_resource_variables
resource_variables_enabled = variable_creation.resource_variables_enabled
_PartitionInfo = variable_store.PartitionInfo
_get_default_variable_store = variable_store.default_store


def _setting(name: str) -> tuple[property, Callable[["VariableScope", Any], None]]:
  """Returns the property and the setter of one of a scope's defaults."""
  return (
    property(lambda scope: getattr(scope, f"_{name}")),
    lambda scope, value: setattr(scope, f"_{name}", value),
  )


@tf_export("VariableScope")
class VariableScope:
  """A prefix for the names of variables, and the defaults for `get_variable` under it."""

  def __init__(
    self,
    reuse: Any,
    name: str = "",
    initializer: Any = None,
    regularizer: Any = None,
    caching_device: Any = None,
    partitioner: Any = None,
    custom_getter: Any = None,
    name_scope: str = "",
    dtype: Any = dtypes.float32,
    use_resource: bool | None = None,
    constraint: Any = None,
  ) -> None:
    self._name, self._name_scope, self._reuse = name, name_scope, reuse
    # Defaults for `get_variable`: what a variable holds, and then how it is made.
    self._dtype, self._initializer = dtype, initializer
    self._regularizer, self._constraint = regularizer, constraint
    self._use_resource, self._partitioner = use_resource, partitioner
    self._caching_device, self._custom_getter = caching_device, custom_getter

  initializer, set_initializer = _setting("initializer")
  regularizer, set_regularizer = _setting("regularizer")
  caching_device, set_caching_device = _setting("caching_device")
  partitioner, set_partitioner = _setting("partitioner")
  custom_getter, set_custom_getter = _setting("custom_getter")
  dtype, set_dtype = _setting("dtype")
  use_resource, set_use_resource = _setting("use_resource")

  @property
  def name(self) -> str:
    return self._name

  @property
  def original_name_scope(self) -> str:
    """The prefix that operations had when this scope was first entered."""
    return self._name_scope

  @property
  def constraint(self) -> Any:
    return self._constraint

  @property
  def reuse(self) -> Any:
    return self._reuse

  def reuse_variables(self) -> None:
    """Makes `get_variable` return existing variables, for the rest of the `with` block."""
    self._reuse = True

  def _path(self, name: str) -> str:
    return f"{self._name}/{name}" if self._name else name

  def get_collection(self, name: str) -> list[Any]:
    """Returns the items of a collection whose names lie in this scope."""
    return ops.get_collection(name, self._path(""))

  def global_variables(self) -> list[Any]:
    return self.get_collection(ops.GraphKeys.GLOBAL_VARIABLES)

  def local_variables(self) -> list[Any]:
    return self.get_collection(ops.GraphKeys.LOCAL_VARIABLES)

  def trainable_variables(self) -> list[Any]:
    return self.get_collection(ops.GraphKeys.TRAINABLE_VARIABLES)

  def get_variable(
    self,
    var_store: variable_store.VariableStore,
    name: str | None,
    shape: Any = None,
    dtype: Any = None,
    initializer: Any = None,
    regularizer: Any = None,
    reuse: Any = None,
    trainable: bool | None = None,
    collections: Any = None,
    caching_device: Any = None,
    partitioner: Any = None,
    validate_shape: bool = True,
    use_resource: bool | None = None,
    custom_getter: Any = None,
    constraint: Any = None,
    synchronization: Any = VariableSynchronization.AUTO,
    aggregation: Any = VariableAggregation.NONE,
  ) -> Any:
    """See `tf.get_variable`. Without a `name`, the variable is called like the scope itself."""
    _check_initializer_type(initializer, dtype)
    inherited = {
      "dtype": dtype,
      "initializer": initializer,
      "regularizer": regularizer,
      "reuse": reuse,
      "caching_device": caching_device,
      "partitioner": partitioner,
      "use_resource": use_resource,
      "constraint": constraint,
      "custom_getter": custom_getter,
    }
    arguments = {
      "name": self._name if name is None else self._path(name),
      "shape": shape,
      "trainable": variable_creation.resolve_trainable(trainable, synchronization),
      "collections": collections,
      "validate_shape": validate_shape,
      "synchronization": synchronization,
      "aggregation": aggregation,
    } | {key: getattr(self, key) if value is None else value for key, value in inherited.items()}
    custom_getter = arguments.pop("custom_getter")
    with ops.name_scope(None):  # Name scopes have no part in a variable's name.
      if custom_getter is None:
        return var_store.get_variable(**arguments)
      if not callable(custom_getter):
        raise ValueError(f"Passed a custom_getter which is not callable: {custom_getter!r}")
      return _call_getter(custom_getter, getter=var_store.get_variable, **arguments)


def _check_initializer_type(initializer: Any, dtype: Any) -> None:
  if dtype is None or initializer is None or callable(initializer):
    return
  found = ops.convert_to_tensor(initializer).dtype.base_dtype
  if found != dtypes.as_dtype(dtype).base_dtype:
    raise ValueError(f"Initializer type '{found}' and explicit dtype '{dtype}' don't match.")


def _call_getter(custom_getter: Any, *args: Any, **kwargs: Any) -> Any:
  """Calls a custom getter. Many were written before the last few arguments existed."""
  for key, default in [
    ("constraint", None),
    ("synchronization", VariableSynchronization.AUTO),
    ("aggregation", VariableAggregation.NONE),
  ]:
    if kwargs.get(key) is default and not accepts_keyword(custom_getter, key):
      kwargs.pop(key, None)
  return custom_getter(*args, **kwargs)


def _nest_getters(inner: Any, outer: Any) -> Any:
  def nested(getter: Any, *args: Any, **kwargs: Any) -> Any:
    return _call_getter(inner, functools.partial(_call_getter, outer, getter), *args, **kwargs)

  return inner if inner is None or outer is None else nested


class _ScopeState(threading.local):
  """One thread's place among a graph's scopes."""

  def __init__(self) -> None:
    self.current_scope = VariableScope(False)
    # How often each scope has been entered since its parent was. Default names avoid these.
    self.variable_scopes_count: collections.Counter[str] = collections.Counter()


def get_variable_scope_store() -> _ScopeState:
  """Returns this thread's scopes in the default graph."""
  return variable_creation.graph_state("__varscope", _ScopeState)


@tf_export("get_variable_scope")
def get_variable_scope() -> VariableScope:
  """Returns the innermost variable scope."""
  return get_variable_scope_store().current_scope


def _get_unique_variable_scope(prefix: str) -> str:
  state = get_variable_scope_store()
  name, number = prefix, 0
  while state.variable_scopes_count[state.current_scope._path(name)]:
    number += 1
    name = f"{prefix}_{number}"
  return name


@contextlib.contextmanager
def _pure_variable_scope(
  name_or_scope: str | VariableScope,
  reuse: Any = None,
  old_name_scope: str | None = None,
  **settings: Any,
) -> Iterator[VariableScope]:
  """Enters a variable scope, and leaves the name scope alone."""
  state = get_variable_scope_store()
  outer, counts = state.current_scope, state.variable_scopes_count
  if isinstance(name_or_scope, VariableScope):
    scope = copy.copy(name_or_scope)
  else:
    scope = copy.copy(outer)
    scope._name = outer._path(name_or_scope)
    scope._name_scope = name_or_scope if old_name_scope is None else old_name_scope
  scope._reuse = reuse or scope.reuse
  settings["custom_getter"] = _nest_getters(settings.get("custom_getter"), scope.custom_getter)
  vars(scope).update({f"_{key}": value for key, value in settings.items() if value is not None})

  counts[scope.name] += 1
  counts_on_entry = counts.copy() if isinstance(name_or_scope, VariableScope) else None
  state.current_scope = scope
  try:
    yield scope
  finally:
    # Forgetting the scopes within gives the same default names to a second pass, which reuses.
    state.current_scope = outer
    if counts_on_entry is not None:
      state.variable_scopes_count = counts_on_entry
    else:
      counts, prefix = state.variable_scopes_count, f"{scope.name}/"
      for name in [name for name in counts if name.startswith(prefix)]:
        del counts[name]


@tf_export("variable_scope")
class variable_scope:
  """Prefixes the names of `get_variable` in a `with` block, and yields the VariableScope.

      with tf.variable_scope("layer", reuse=tf.AUTO_REUSE):
        weights = tf.get_variable("weights", [3, 4])  # "layer/weights"

  The arguments that are not listed here set the defaults of `get_variable`.

  Args:
    name_or_scope: A name within the present scope, or a VariableScope to enter again.
    default_name: The name to use if there is none; it is made unique.
    values: If any are tensors, their graph is the default inside the block.
    reuse: True to share variables that exist, or `tf.AUTO_REUSE` to make missing ones too.
      Otherwise the enclosing scope's choice holds.
    auxiliary_name_scope: If False, the names of operations get no prefix.
  """

  def __init__(
    self,
    name_or_scope: str | VariableScope | None,
    default_name: str | None = None,
    values: Iterable[Any] | None = None,
    initializer: Any = None,
    regularizer: Any = None,
    caching_device: Any = None,
    partitioner: Any = None,
    custom_getter: Any = None,
    reuse: Any = None,
    dtype: Any = None,
    use_resource: bool | None = None,
    constraint: Any = None,
    auxiliary_name_scope: bool = True,
  ) -> None:
    if name_or_scope is None and default_name is None:
      raise TypeError("If default_name is None then name_or_scope is required")
    if name_or_scope is None and reuse:
      raise ValueError("reuse=True cannot be used without a name_or_scope")
    if not isinstance(name_or_scope, str | VariableScope | None):
      raise TypeError(
        f"VariableScope: name_or_scope must be a string or VariableScope, not {name_or_scope!r}."
      )
    if not isinstance(auxiliary_name_scope, bool):
      raise TypeError(
        f"The auxiliary_name_scope must be `True` or `False`, not {auxiliary_name_scope!r}"
      )
    self._name_or_scope = name_or_scope
    self._default_name = default_name or ""
    self._values = values
    self._auxiliary_name_scope = auxiliary_name_scope
    self._settings = {
      "reuse": reuse,
      "initializer": initializer,
      "regularizer": regularizer,
      "caching_device": caching_device,
      "partitioner": partitioner,
      "custom_getter": custom_getter,
      "dtype": dtype,
      "use_resource": use_resource,
      "constraint": constraint,
    }
    self._blocks: list[contextlib.ExitStack] = []

  def __enter__(self) -> VariableScope:
    with contextlib.ExitStack() as block:
      if self._values is not None:
        block.enter_context(ops._get_graph_from_inputs(self._values).as_default())
      target = self._name_or_scope
      if target is None:
        label, target = self._default_name, _get_unique_variable_scope(self._default_name)
      else:
        label = target if isinstance(target, str) else target.name.rpartition("/")[2]
      if not (label and self._auxiliary_name_scope):
        label = ops.get_name_scope() and f"{ops.get_name_scope()}/"
      prefix = block.enter_context(ops.name_scope(label))
      scope = block.enter_context(
        _pure_variable_scope(target, old_name_scope=prefix, **self._settings)
      )
      self._blocks.append(block.pop_all())
    return scope

  def __exit__(self, *exception: object) -> None:
    self._blocks.pop().close()


@tf_export("variable_op_scope")
def variable_op_scope(
  values: Any, name_or_scope: Any, default_name: str | None = None, *args: Any, **kwargs: Any
) -> variable_scope:
  """An older spelling of `variable_scope`."""
  return variable_scope(name_or_scope, default_name, values, *args, **kwargs)


@tf_export("no_regularizer")
def no_regularizer(_: Any) -> None:
  """A regularizer that exempts a variable from that of its scope."""


@tf_export("get_variable")
def get_variable(
  name: str,
  shape: Any = None,
  dtype: Any = None,
  initializer: Any = None,
  regularizer: Any = None,
  trainable: bool | None = None,
  collections: Any = None,
  caching_device: Any = None,
  partitioner: Any = None,
  validate_shape: bool = True,
  use_resource: bool | None = None,
  custom_getter: Any = None,
  constraint: Any = None,
  synchronization: Any = VariableSynchronization.AUTO,
  aggregation: Any = VariableAggregation.NONE,
) -> Any:
  """Makes the variable `name` in the present scope; if the scope reuses, returns the existing one.

  Arguments that are None come from the scope. Those not listed here are as for `tf.Variable`.

  Args:
    initializer: An Initializer, or the initial value itself, which then gives the shape. The
      default is Glorot's uniform distribution for floats, and zeros for other types.
    regularizer: A function of the new variable; its result joins the regularization losses.
    partitioner: A function of `shape` and `dtype` that says how many parts each axis has.
    custom_getter: Called instead, as `custom_getter(getter, name, **arguments)`.
  """
  arguments = locals().copy()
  return get_variable_scope().get_variable(variable_store.default_store(), **arguments)


@tf_export("get_local_variable")
def get_local_variable(
  name: str,
  shape: Any = None,
  dtype: Any = None,
  initializer: Any = None,
  regularizer: Any = None,
  trainable: bool = False,
  collections: Any = None,
  caching_device: Any = None,
  partitioner: Any = None,
  validate_shape: bool = True,
  use_resource: bool | None = None,
  custom_getter: Any = None,
  constraint: Any = None,
  synchronization: Any = VariableSynchronization.AUTO,
  aggregation: Any = VariableAggregation.NONE,
) -> Any:
  """Like `get_variable`, but the variable is local, and never trainable."""
  keys = [*(collections or ()), ops.GraphKeys.LOCAL_VARIABLES]
  storage = caching_device, partitioner, validate_shape, use_resource
  rest = custom_getter, constraint, synchronization, aggregation
  return get_variable(name, shape, dtype, initializer, regularizer, False, keys, *storage, *rest)
