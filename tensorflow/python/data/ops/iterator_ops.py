"""Iterators: the state of a pass over a dataset, which lives in a session."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.data.ops import optional_ops
from tensorflow.python.data.util import nest, structure
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.ops import gen_dataset_ops, library_function
from tensorflow.python.util.tf_export import tf_export

if TYPE_CHECKING:
  from tensorflow.python.data.ops.dataset_ops import Dataset

GLOBAL_ITERATORS = "iterators"  # The collection of their handles.


@tf_export("data.Iterator")
class Iterator(structure.HasElements):
  """Made by a dataset's `make_*_iterator`, by `from_structure` or by `from_string_handle`."""

  def __init__(
    self,
    iterator_resource: Tensor,
    initializer: Operation | None,
    output_types: Any,
    output_shapes: Any,
    output_classes: Any,
  ) -> None:
    self._iterator_resource = iterator_resource
    self._initializer = initializer
    self._element_spec = structure.convert_legacy_structure(
      output_types, output_shapes, output_classes
    )
    self._string_handle = gen_dataset_ops.iterator_to_string_handle(iterator_resource)
    iterator_resource.graph.add_to_collection(GLOBAL_ITERATORS, iterator_resource)

  @staticmethod
  def from_structure(
    output_types: Any,
    output_shapes: Any = None,
    shared_name: str | None = None,
    output_classes: Any = None,
  ) -> Iterator:
    """Returns an iterator that `make_initializer` can point at any dataset of such elements."""
    spec = structure.convert_legacy_structure(output_types, output_shapes, output_classes)
    resource = gen_dataset_ops.iterator_v2(shared_name or "", "", **structure.flat_attrs(spec))
    return Iterator(resource, None, output_types, output_shapes, output_classes)

  @staticmethod
  def from_string_handle(
    string_handle: TensorLike,
    output_types: Any,
    output_shapes: Any = None,
    output_classes: Any = None,
  ) -> Iterator:
    """Returns an iterator that stands, in each run, for the one whose `string_handle` is fed."""
    spec = structure.convert_legacy_structure(output_types, output_shapes, output_classes)
    resource = gen_dataset_ops.iterator_from_string_handle_v2(
      string_handle, **structure.flat_attrs(spec)
    )
    return Iterator(resource, None, output_types, output_shapes, output_classes)

  @property
  def initializer(self) -> Operation:
    """Starts, or restarts, the pass."""
    if self._initializer is None:
      raise ValueError("Iterator does not have an initializer.")
    return self._initializer

  def make_initializer(self, dataset: Dataset, name: str | None = None) -> Operation:
    """Returns an operation that puts this iterator at the start of `dataset`."""
    nest.assert_same_structure(self.element_spec, structure.get_structure(dataset))
    try:
      structure.relax(self.element_spec, dataset.element_spec)
      is_compatible = structure.are_compatible(self.element_spec, dataset.element_spec)
    except TypeError:
      raise TypeError(
        f"Expected output types {self.output_types!r} but got dataset with output types "
        f"{dataset.output_types!r}, or with other classes."
      ) from None
    if not is_compatible:
      raise TypeError(
        f"Expected output shapes compatible with {self.output_shapes!r} but got dataset with "
        f"output shapes {dataset.output_shapes!r}."
      )
    return gen_dataset_ops.make_iterator(
      dataset._apply_options(), self._iterator_resource, name=name or "make_initializer"
    )

  def get_next(self, name: str | None = None) -> Any:
    """Returns tensors that hold the next element in each run; at the end, OutOfRangeError."""
    tensors = gen_dataset_ops.iterator_get_next(
      self._iterator_resource, **self._flat_structure, name=name
    )
    return structure.from_tensor_list(self.element_spec, tensors)

  def string_handle(self, name: str | None = None) -> Tensor:
    """Returns a string that names this iterator within its session."""
    if name is None:
      return self._string_handle
    return gen_dataset_ops.iterator_to_string_handle(self._iterator_resource, name=name)


@tf_export("data.experimental.get_next_as_optional")
def get_next_as_optional(iterator: Iterator) -> optional_ops.Optional:
  """Like `iterator.get_next()`, but the end is an `Optional` without a value, and no error."""
  variant = gen_dataset_ops.iterator_get_next_as_optional(
    iterator._iterator_resource, **iterator._flat_structure
  )
  return optional_ops.Optional(variant, iterator.element_spec)


def _check_graph(dataset: Dataset) -> None:
  graph = ops.get_default_graph()
  if dataset._variant_tensor.graph is not graph and not graph.building_function:
    raise ValueError(
      "The graph of the iterator is different from the graph that the dataset was created in. If "
      "you use an Estimator, build the whole dataset inside `input_fn`."
    )


def _iterator_over(dataset: Dataset, resource: Tensor, initializer: Operation | None) -> Iterator:
  description = dataset.output_types, dataset.output_shapes, dataset.output_classes
  return Iterator(resource, initializer, *description)


@tf_export("data.make_initializable_iterator")
def make_initializable_iterator(dataset: Dataset, shared_name: str | None = None) -> Iterator:
  """Returns an iterator whose `initializer` must run first, with the feeds that `dataset` needs."""
  _check_graph(dataset)
  resource = gen_dataset_ops.iterator_v2(shared_name or "", "", **dataset._flat_structure)
  initializer = gen_dataset_ops.make_iterator(dataset._apply_options(), resource)
  return _iterator_over(dataset, resource, initializer)


@tf_export("data.make_one_shot_iterator")
def make_one_shot_iterator(dataset: Dataset) -> Iterator:
  """Returns an iterator that needs no initialising. `dataset` can use no placeholder or state."""
  _check_graph(dataset)
  factory = _make_factory(dataset._apply_options())
  resource = gen_dataset_ops.one_shot_iterator(factory, **dataset._flat_structure)
  return _iterator_over(dataset, resource, None)


def _make_factory(variant: Tensor) -> str:
  """Adds a function without arguments that makes `variant` afresh, and returns its name."""
  graph: Any = variant.graph
  body = sorted(library_function._with_ancestors([variant.op]), key=lambda op: op._id)
  for op in body:
    is_state = any(x.dtype == dtypes.resource or x.dtype != x.dtype.base_dtype for x in op.outputs)
    if is_state or op.type in ("Placeholder", "PlaceholderV2"):
      raise ValueError(
        "Failed to create a one-shot iterator: the dataset captures a "
        f"{'stateful node' if is_state else 'placeholder'} (name:{op.name}, type:{op.type}). "
        "Use `make_initializable_iterator` instead."
      )
  c_function = c_api.TF_GraphToFunction(
    graph._c_graph,
    "_make_dataset",
    True,
    [op._c_op for op in body],
    [],
    ([variant._tf_output], ()),
    "",
  )
  function = library_function.LibraryFunction(
    c_function, lambda: library_function.Body(graph, [], [variant]), graph._functions.values()
  )
  function.add_to_graph(ops.get_default_graph())
  return function.name
