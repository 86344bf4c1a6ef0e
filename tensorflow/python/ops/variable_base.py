"""`tf.Variable`: what ref variables and resource variables have in common."""

from collections.abc import Callable, Iterator
from typing import Any

from tensorflow.python.framework import dtypes, ops, stacks, tensor_shape
from tensorflow.python.framework.ops import GraphKeys, IndexedSlices, Operation, Tensor, TensorLike
from tensorflow.python.ops import (
  array_ops,
  control_flow_ops,
  initial_values,
  save_slice_info,
  state_ops,
  variable_creation,
)
from tensorflow.python.ops.variable_creation import VariableAggregation, VariableSynchronization
from tensorflow.python.training.tracking import base as trackable
from tensorflow.python.util.tf_export import tf_export


class _VariableType(type):
  """Makes `Variable(...)` return whatever the creators in scope choose."""

  def __call__(cls, *args: Any, **kwargs: Any) -> Any:
    if cls is not Variable:
      return super().__call__(*args, **kwargs)
    init: Any = Variable.__init__
    arguments = dict(zip(init.__code__.co_varnames[1:], init.__defaults__))
    if len(args) > len(arguments):
      raise TypeError(f"Variable takes at most {len(arguments)} arguments, but got {len(args)}")
    positional = dict(zip(arguments, args))
    return variable_creation.create_variable(**arguments | dict(**positional, **kwargs))


def _sparse_method(scatter: Callable[..., Tensor]) -> Callable[..., Tensor]:
  def method(
    self: "Variable", sparse_delta: Any, use_locking: bool = False, name: str | None = None
  ) -> Tensor:
    """Like the function of the same name, with indices and updates from an IndexedSlices."""
    if not isinstance(sparse_delta, IndexedSlices):
      raise TypeError(f"sparse_delta is not IndexedSlices: {sparse_delta}")
    return scatter(self, sparse_delta.indices, sparse_delta.values, use_locking, name)

  return method


@tf_export("Variable")
class Variable(trackable.Trackable, metaclass=_VariableType):
  """A tensor that keeps its value from one run of a session to the next.

      weights = tf.Variable(tf.zeros([784, 10]), name="weights")
      sess.run(tf.global_variables_initializer())
      sess.run(weights.assign_add(step))

  Args:
    initial_value: A tensor or value, or a function without arguments that returns one.
    trainable: Unless False, optimizers update the variable by default.
    collections: The collections that it joins; by default, the global variables.
    validate_shape: If False, its shape is unknown while the graph is built.
    caching_device: Where a copy of the value is kept for the ops that read it.
    name: Its name, which is made unique.
    variable_def: A VariableDef, to wrap operations that exist instead of adding new ones.
    dtype: The type to convert `initial_value` to.
    expected_shape: A shape that `initial_value` must have.
    import_scope: The name scope of the operations in `variable_def`.
    constraint: A function that an optimizer applies to the value after each update.
    use_resource: If True, a value that was read never reflects later updates.
    synchronization: Recorded for distribution strategies.
    aggregation: Recorded for distribution strategies.
    shape: Its shape, if that is to be less specific than that of `initial_value`.
  """

  SaveSliceInfo = save_slice_info.SaveSliceInfo
  __array_priority__ = 100
  _is_resource: bool

  def __init__(
    self,
    initial_value: Any = None,
    trainable: bool | None = None,
    collections: Any = None,
    validate_shape: bool = True,
    caching_device: Any = None,
    name: str | None = None,
    variable_def: Any = None,
    dtype: Any = None,
    expected_shape: Any = None,
    import_scope: str | None = None,
    constraint: Callable[[Tensor], Tensor] | None = None,
    use_resource: bool | None = None,
    synchronization: Any = VariableSynchronization.AUTO,
    aggregation: Any = VariableAggregation.NONE,
    shape: Any = None,
  ) -> None:
    if constraint is not None and not callable(constraint):
      raise ValueError(f"The `constraint` argument must be a callable, not {constraint!r}.")
    self._constraint = constraint
    self._caching_device = caching_device
    self._save_slice_info: save_slice_info.SaveSliceInfo | None = None
    if variable_def is not None:
      if initial_value is not None:
        raise ValueError("variable_def and initial_value are mutually exclusive.")
      self._wrap_existing(variable_def, import_scope)
      return
    if initial_value is None:
      raise ValueError("initial_value must be specified.")
    self._synchronization = VariableSynchronization(synchronization or 0)
    self._aggregation = VariableAggregation(aggregation or 0)
    self._trainable = variable_creation.resolve_trainable(trainable, self._synchronization)
    keys = _collection_keys(collections, self._trainable)

    with (
      ops._get_graph_from_inputs([initial_value]).as_default(),
      ops.init_scope(),
      ops.name_scope(name, "Variable", [initial_value]) as scope,
    ):
      value = initial_values.as_tensor(initial_value, dtype, ops.name_from_scope_name(scope))
      value.shape.assert_is_compatible_with(tensor_shape.as_shape(expected_shape))
      if shape is None and validate_shape:
        if not (self._is_resource or value.shape.is_fully_defined()):
          raise ValueError(f"initial_value must have a shape specified: {value}")
        shape = value.shape
      self._initial_value: Tensor | None = value
      self._storage = self._add_storage(tensor_shape.as_shape(shape), value.dtype.base_dtype, scope)
      with ops.name_scope("guarded"):
        guarded = initial_values.guard(value)
      with ops.colocate_with(self.op):
        self._initializer_op = self._add_initializer(guarded, validate_shape)
      with ops.colocate_with(self.op) if caching_device is None else ops.device(caching_device):
        self._snapshot = self._add_snapshot()
      ops.add_to_collections(keys, self)

  def _wrap_existing(self, proto: Any, import_scope: str | None) -> None:
    def find(name: str) -> Any:
      return ops.get_default_graph().as_graph_element(ops.prepend_name_scope(name, import_scope))

    self._storage = find(proto.variable_name)
    self._initializer_op = find(proto.initializer_name)
    self._snapshot = find(proto.snapshot_name)
    self._initial_value = find(proto.initial_value_name) if proto.initial_value_name else None
    self._trainable = proto.trainable
    self._synchronization = VariableSynchronization(proto.synchronization)
    self._aggregation = VariableAggregation(proto.aggregation)
    if proto.HasField("save_slice_info_def"):
      self._save_slice_info = self.SaveSliceInfo(
        save_slice_info_def=proto.save_slice_info_def, import_scope=import_scope
      )

  # ---- What each kind of variable provides ----

  def _add_storage(self, shape: tensor_shape.TensorShape, dtype: dtypes.DType, name: str) -> Tensor:
    """Adds the operation that stands for the variable, and returns its ref or handle."""
    raise NotImplementedError

  def _add_initializer(self, value: Tensor, validate_shape: bool) -> Operation:
    raise NotImplementedError

  def _add_snapshot(self) -> Tensor:
    raise NotImplementedError

  def _as_graph_element(self) -> Tensor:
    """Returns the tensor that a session fetches or feeds in the variable's place."""
    raise NotImplementedError

  def value(self) -> Tensor:
    """Returns the tensor that ops read when they are given the variable."""
    raise NotImplementedError

  def read_value(self) -> Tensor:
    """Adds a new read, which follows the present control dependencies."""
    raise NotImplementedError

  def _update(
    self, kind: str, value: TensorLike, use_locking: bool, name: str | None, read_value: bool
  ) -> Any:
    """Adds an "assign", "assign_add" or "assign_sub"."""
    raise NotImplementedError

  # ---- Description ----

  @property
  def name(self) -> str:
    return self._storage.name

  @property
  def _shared_name(self) -> str:
    return self.op.name

  @property
  def op(self) -> Operation:
    return self._storage.op

  @property
  def graph(self) -> ops.Graph:
    return self._storage.graph

  @property
  def device(self) -> str:
    return self._storage.device

  @property
  def dtype(self) -> dtypes.DType:
    return self._as_graph_element().dtype

  @property
  def shape(self) -> tensor_shape.TensorShape:
    return self._as_graph_element().shape

  def get_shape(self) -> tensor_shape.TensorShape:
    """Returns `shape`."""
    return self.shape

  def set_shape(self, shape: Any) -> None:
    """Adds to what is known of the shape."""
    self._as_graph_element().set_shape(shape)
    self._snapshot.set_shape(shape)

  @property
  def trainable(self) -> bool:
    return self._trainable

  @property
  def constraint(self) -> Callable[[Tensor], Tensor] | None:
    return self._constraint

  @property
  def synchronization(self) -> VariableSynchronization:
    return self._synchronization

  @property
  def aggregation(self) -> VariableAggregation:
    return self._aggregation

  def _get_save_slice_info(self) -> save_slice_info.SaveSliceInfo | None:
    return self._save_slice_info

  def _set_save_slice_info(self, info: save_slice_info.SaveSliceInfo) -> None:
    self._save_slice_info = info

  def __repr__(self) -> str:
    return f"<tf.Variable '{self.name}' shape={self.shape} dtype={self.dtype.name}>"

  # ---- Reading ----

  @property
  def initializer(self) -> Operation:
    """The operation that assigns the initial value."""
    return self._initializer_op

  @property
  def initial_value(self) -> Tensor | None:
    return self._initial_value

  def initialized_value(self) -> Tensor:
    """Returns the variable's value if it has one, and its initial value if not."""
    with self.graph.as_default(), ops.init_scope():
      return control_flow_ops.cond(
        state_ops.is_variable_initialized(self),
        self.read_value,
        lambda: self._initializer_op.inputs[1],
      )

  def eval(self, session: Any = None) -> Any:
    """Returns the value in `session`, or else in the default session."""
    return self._as_graph_element().eval(session=session)

  def sparse_read(self, indices: TensorLike, name: str | None = None) -> Tensor:
    """Returns the rows `indices`."""
    return array_ops.gather(self.value(), indices, name=name)

  def gather_nd(self, indices: TensorLike, name: str | None = None) -> Tensor:
    """Returns the slices whose coordinates lie along the last axis of `indices`."""
    return array_ops.gather_nd(self.value(), indices, name=name)

  def __getitem__(self, key: Any) -> Tensor:
    """Returns a slice, whose `assign` method updates that part of the variable."""
    return array_ops._slice_helper(self.value(), key, self)

  def __iter__(self) -> Iterator[Tensor]:
    raise TypeError(f"'Variable' object is not iterable. To split {self.name}, use tf.unstack.")

  # ---- Writing. Each method returns the new value, or without `read_value` an Operation. ----

  def load(self, value: Any, session: Any = None) -> None:
    """Sets the value in `session` now, without adding to the graph."""
    feed = {self._initializer_op.inputs[1]: value}
    stacks.run_in_session(self._initializer_op, feed, session, "load a value with")

  def assign(
    self, value: Any, use_locking: bool = False, name: str | None = None, read_value: bool = True
  ) -> Any:
    """See `tf.assign`."""
    return self._update("assign", value, use_locking, name, read_value)

  def assign_add(
    self, delta: Any, use_locking: bool = False, name: str | None = None, read_value: bool = True
  ) -> Any:
    """See `tf.assign_add`."""
    return self._update("assign_add", delta, use_locking, name, read_value)

  def assign_sub(
    self, delta: Any, use_locking: bool = False, name: str | None = None, read_value: bool = True
  ) -> Any:
    """See `tf.assign_sub`."""
    return self._update("assign_sub", delta, use_locking, name, read_value)

  def count_up_to(self, limit: int) -> Tensor:
    """See `tf.count_up_to`."""
    return state_ops.count_up_to(self, limit)

  scatter_update = _sparse_method(state_ops.scatter_update)
  scatter_add = _sparse_method(state_ops.scatter_add)
  scatter_sub = _sparse_method(state_ops.scatter_sub)
  scatter_mul = _sparse_method(state_ops.scatter_mul)
  scatter_div = _sparse_method(state_ops.scatter_div)
  scatter_min = _sparse_method(state_ops.scatter_min)
  scatter_max = _sparse_method(state_ops.scatter_max)
  batch_scatter_update = _sparse_method(state_ops.batch_scatter_update)

  def scatter_nd_update(self, indices: Any, updates: Any, name: str | None = None) -> Tensor:
    """See `tf.scatter_nd_update`."""
    return state_ops.scatter_nd_update(self, indices, updates, True, name)

  def scatter_nd_add(self, indices: Any, updates: Any, name: str | None = None) -> Tensor:
    """See `tf.scatter_nd_add`."""
    return state_ops.scatter_nd_add(self, indices, updates, True, name)

  def scatter_nd_sub(self, indices: Any, updates: Any, name: str | None = None) -> Tensor:
    """See `tf.scatter_nd_sub`."""
    return state_ops.scatter_nd_sub(self, indices, updates, True, name)

  # ---- Serializing ----

  def _gather_saveables_for_checkpoint(self) -> dict[str, Any]:
    return {trackable.VARIABLE_VALUE_KEY: self}

  def to_proto(self, export_scope: str | None = None) -> Any:
    """Returns a VariableDef, or None if the variable is outside `export_scope`."""
    from tensorflow.core.framework import variable_pb2

    def name_of(element: Tensor | Operation | None) -> str:
      return "" if element is None else ops.strip_name_scope(element.name, export_scope)

    if export_scope and not self.name.startswith(export_scope):
      return None
    return variable_pb2.VariableDef(
      variable_name=name_of(self._storage),
      initializer_name=name_of(self._initializer_op),
      snapshot_name=name_of(self._snapshot),
      initial_value_name=name_of(self._initial_value),
      save_slice_info_def=self._save_slice_info and self._save_slice_info.to_proto(export_scope),
      is_resource=self._is_resource,
      trainable=self._trainable,
      synchronization=self._synchronization.value,
      aggregation=self._aggregation.value,
    )

  @staticmethod
  def from_proto(variable_def: Any, import_scope: str | None = None) -> "Variable":
    """Returns a variable for the default graph's operations that `variable_def` names."""
    return Variable(variable_def=variable_def, import_scope=import_scope)


def _collection_keys(collections: Any, trainable: bool) -> list[Any]:
  if collections is None:
    collections = [GraphKeys.GLOBAL_VARIABLES]
  if not isinstance(collections, list | tuple | set):
    raise ValueError(
      "collections argument to Variable constructor must be a list, tuple, or set. "
      f"Got {collections} of type {type(collections)}"
    )
  return [*collections, GraphKeys.TRAINABLE_VARIABLES] if trainable else [*collections]


def _operator(name: str) -> Callable[..., Tensor]:
  return lambda variable, *others: getattr(Tensor, name)(variable.value(), *others)


for _name in Tensor.OVERLOADABLE_OPERATORS - {"__getitem__"}:
  setattr(Variable, _name, _operator(_name))


def _to_tensor(
  variable: Variable, dtype: Any = None, name: str | None = None, as_ref: bool = False
) -> Tensor:
  if dtype is not None and not dtype.is_compatible_with(variable.dtype):
    raise ValueError(
      f"Incompatible type conversion requested to type '{dtype.name}' for variable of type "
      f"'{variable.dtype.name}'"
    )
  return variable._storage if as_ref else variable.value()


ops.register_tensor_conversion_function(Variable, _to_tensor)
