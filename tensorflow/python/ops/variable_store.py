"""The variables that `get_variable` has made in one graph, by name."""

import dataclasses
import enum
import functools
import inspect
import traceback
from typing import Any

from tensorflow.python.framework import dtypes, errors_location, ops, tensor_shape
from tensorflow.python.ops import array_ops, init_ops, variable_creation, variable_parts
from tensorflow.python.ops.variable_base import Variable
from tensorflow.python.ops.variable_parts import PartitionedVariable, PartitionInfo
from tensorflow.python.util.function_utils import accepts_keyword
from tensorflow.python.util.tf_export import tf_export


class _ReuseMode(enum.Enum):
  AUTO_REUSE = 1


# As the `reuse` of a scope: variables are made if they are missing, and shared if not.
AUTO_REUSE = _ReuseMode.AUTO_REUSE
tf_export("AUTO_REUSE").export_constant(__name__, "AUTO_REUSE")


@dataclasses.dataclass
class _Request:
  """What `get_variable` was asked for."""

  name: str
  shape: tensor_shape.TensorShape
  dtype: dtypes.DType
  initializer: Any
  regularizer: Any
  options: dict[str, Any]  # For `Variable`.
  partition_info: PartitionInfo | None = None


class VariableStore:
  """Makes each variable once, and afterwards shares it with those who ask to reuse it."""

  def __init__(self) -> None:
    self._vars: dict[str, Variable] = {}
    self._partitioned_vars: dict[str, PartitionedVariable] = {}

  def __contains__(self, name: str) -> bool:
    return name in self._vars or name in self._partitioned_vars

  def get_variable(
    self,
    name: str,
    shape: Any = None,
    dtype: Any = dtypes.float32,
    initializer: Any = None,
    regularizer: Any = None,
    reuse: Any = None,
    trainable: bool | None = None,
    collections: Any = None,
    caching_device: Any = None,
    partitioner: Any = None,
    validate_shape: bool = True,
    use_resource: bool | None = None,
    constraint: Any = None,
    **options: Any,
  ) -> Any:
    """Like `tf.get_variable`, but `name` is complete. This is what a custom getter is given."""
    options |= {
      "trainable": trainable,
      "collections": collections,
      "caching_device": caching_device,
      "validate_shape": validate_shape,
      "use_resource": use_resource,
      "constraint": constraint,
    }
    dtype = dtypes.as_dtype(dtype).base_dtype
    request = _Request(name, tensor_shape.as_shape(shape), dtype, initializer, regularizer, options)
    if partitioner is not None and not callable(partitioner):
      raise ValueError(f"Partitioner must be callable, but received: {partitioner!r}")
    partitioned = partitioner is not None and request.shape.rank != 0
    if _is_value(initializer) and shape is not None and not partitioned:
      raise ValueError(f"If initializer is a constant, do not specify shape. Variable: {name}")
    if name in self:
      return self._share(request, reuse, partitioner if partitioned else None)
    if reuse and reuse is not AUTO_REUSE:
      raise ValueError(
        f"Variable {name} does not exist, or was not created with tf.get_variable(). "
        "Did you mean to set reuse=tf.AUTO_REUSE in VarScope?"
      )
    return self._create_parts(request, partitioner) if partitioned else self._create(request)

  def _share(self, request: _Request, reuse: Any, partitioner: Any) -> Any:
    name = request.name
    found: Any = self._vars[name] if name in self._vars else self._partitioned_vars[name]
    is_whole = isinstance(found, PartitionedVariable)
    if not reuse and reuse is not None:  # Scopes always say; a direct caller need not.
      frames = (next(iter(found)) if is_whole else found)._as_graph_element().op.traceback
      own = [frame for frame in frames if errors_location.is_users(frame.filename)]
      raise ValueError(
        f"Variable {name} already exists, disallowed. Did you mean to set reuse=True or "
        "reuse=tf.AUTO_REUSE in VarScope? Originally defined at:\n\n"
        + "".join(traceback.format_list(own[-5:]))
      )
    prefix = f"Trying to share variable {name}, but specified"
    if not request.shape.is_compatible_with(found.shape):
      raise ValueError(f"{prefix} shape {request.shape} and found shape {found.shape}.")
    if request.dtype != found.dtype.base_dtype and not _is_value(request.initializer):
      raise ValueError(f"{prefix} dtype {request.dtype.name} and found dtype {found.dtype.name}.")
    if partitioner is not None:
      asked = list(partitioner(shape=found.shape, dtype=request.dtype))
      held = found._get_partitions() if is_whole else "an unpartitioned variable"
      if asked != held:
        raise ValueError(
          f"Trying to reuse partitioned variable {name}, but specified partitions {asked} and "
          f"found partitions {held}."
        )
    return found

  def _create(self, request: _Request) -> Variable:
    is_value = _is_value(request.initializer)
    variable = self._vars[request.name] = Variable(
      request.initializer if is_value else _initial_value_function(request),
      name=request.name,
      dtype=None if is_value else request.dtype,
      **request.options,
    )
    if request.regularizer is not None:
      with ops.colocate_with(variable), ops.name_scope(f"{request.name}/Regularizer/"):
        with ops.init_scope():
          loss = request.regularizer(variable)
      if loss is not None:
        ops.add_to_collection(ops.GraphKeys.REGULARIZATION_LOSSES, loss)
    return variable

  def _create_parts(self, request: _Request, partitioner: Any) -> PartitionedVariable:
    name, shape, dtype = request.name, request.shape, request.dtype
    whole = ops.convert_to_tensor(request.initializer) if _is_value(request.initializer) else None
    if whole is not None:
      shape, dtype = shape.merge_with(whole.shape), whole.dtype.base_dtype
    if not shape.is_fully_defined():
      raise ValueError(
        f"Shape of a new partitioned variable ({name}) must be fully defined, "
        f"but instead was {shape}."
      )
    partitions = partitioner(shape=shape, dtype=dtype)
    parts = []
    for index, (offset, sizes) in enumerate(variable_parts.cut(shape.as_list(), partitions)):
      part = dataclasses.replace(
        request,
        name=f"{name}/part_{index}",
        shape=tensor_shape.as_shape(sizes),
        partition_info=PartitionInfo(shape.as_list(), offset),
      )
      if whole is not None:
        with ops.name_scope(f"{part.name}/PartitionedInitializer/"):
          part.initializer = array_ops.slice(whole, offset, sizes)
      parts.append(self._create(part))
      parts[-1]._set_save_slice_info(Variable.SaveSliceInfo(name, shape.as_list(), offset, sizes))
    self._partitioned_vars[name] = PartitionedVariable(name, shape, dtype, parts, partitions)
    return self._partitioned_vars[name]


def default_store() -> VariableStore:
  """Returns the default graph's store."""
  return variable_creation.graph_state("__variable_store", VariableStore)


def _is_value(initializer: Any) -> bool:
  return initializer is not None and not callable(initializer)


def _default_initializer(request: _Request) -> init_ops.Initializer:
  if request.dtype.is_floating:
    return init_ops.GlorotUniform()
  if request.dtype.is_complex:
    raise ValueError(f"An initializer for variable {request.name} of {request.dtype} is required")
  return init_ops.Zeros()


def _initial_value_function(request: _Request) -> Any:
  initializer = request.initializer
  if initializer is None:
    initializer = _default_initializer(request)
  elif isinstance(initializer, type):
    initializer = initializer()
  if request.shape.is_fully_defined():
    keywords: dict[str, Any] = {"dtype": request.dtype}
    if accepts_keyword(initializer, "partition_info"):
      keywords["partition_info"] = request.partition_info
    return functools.partial(initializer, request.shape.as_list(), **keywords)
  try:
    inspect.signature(initializer).bind()
  except TypeError:
    raise ValueError(
      f"Shape of a new variable ({request.name}) must be fully defined, but instead was "
      f"{request.shape}. The initializer passed is not valid without a shape."
    ) from None
  return initializer
