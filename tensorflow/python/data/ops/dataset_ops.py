"""`tf.data.Dataset`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from tensorflow.python.data.ops import generators, iterator_ops, padding, structured_function
from tensorflow.python.data.ops.iterator_ops import (  # noqa: F401
  make_initializable_iterator,
  make_one_shot_iterator,
)
from tensorflow.python.data.ops.options import Options
from tensorflow.python.data.ops.structured_function import StructuredFunction
from tensorflow.python.data.util import nest, random_seed, structure
from tensorflow.python.data.util.structure import (  # noqa: F401
  get_legacy_output_classes,
  get_legacy_output_shapes,
  get_legacy_output_types,
  get_structure,
)
from tensorflow.python.framework import dtypes, ops, sparse_tensor, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.tensor_spec import TensorSpec
from tensorflow.python.ops import array_ops, control_flow_ops, gen_dataset_ops, gen_io_ops, math_ops
from tensorflow.python.util.tf_export import tf_export

AUTOTUNE = -1
tf_export("data.experimental.AUTOTUNE").export_constant(__name__, "AUTOTUNE")

Function = Callable[..., Any]
Transformation = Callable[["Dataset"], "Dataset"]


@tf_export("data.Dataset")
class Dataset(structure.HasElements, structure.Container):
  """A recipe for a sequence of elements, each a tensor or a nest of tuples and dicts of them.

  Start from a source, chain transformations, and read the result through an iterator. A function
  that a transformation takes is called once, to build its graph, with a tuple's items as arguments.
  """

  def __init__(self, variant: Tensor, element_spec: Any, inputs: Iterable[Dataset] = ()) -> None:
    self._variant_tensor = variant
    self._element_spec = element_spec
    self._options: Options | None = None
    for options in filter(None, (dataset._options for dataset in inputs)):
      self._options = options if self._options is None else self._options.merge(options)

  @property
  def _type_spec(self) -> DatasetSpec:
    return DatasetSpec(self.element_spec)

  def __repr__(self) -> str:
    shapes = nest.map_structure(str, self.output_shapes)
    text = f"<{type(self).__name__} shapes: {shapes}, types: {self.output_types!r}>"
    return text.replace("'", "")

  def __iter__(self) -> NoReturn:
    raise RuntimeError("__iter__() needs eager execution. Use `make_one_shot_iterator` instead.")

  def _then(self, op: Function, *inputs: Any, spec: Any = None, **attrs: Any) -> Dataset:
    """Applies an op that takes this dataset first. By default, the elements keep their spec."""
    spec = self.element_spec if spec is None else spec
    variant = op(self._variant_tensor, *inputs, **attrs, **structure.flat_attrs(spec))
    return Dataset(variant, spec, [self])

  def _trace(self, func: Function, name: str, spec: Any = None) -> StructuredFunction:
    spec = self.element_spec if spec is None else spec
    return StructuredFunction(func, name, spec, self._variant_tensor)

  def _then_flatten(self, op: Function, map_func: Function, *inputs: Any) -> Dataset:
    f = self._trace(map_func, "flat_map")
    if not isinstance(f.output_spec, DatasetSpec):
      raise TypeError(f"`map_func` must return a `Dataset` object, not {f.output_spec}.")
    return self._then(op, f.captured, *inputs, f=f.added(), spec=f.output_spec._element_spec)

  def _apply_options(self) -> Tensor:
    """Returns the variant that an iterator should read."""
    dataset, options = self, self.options()
    threading = options.experimental_threading
    if threading is not None and threading.private_threadpool_size:
      op = gen_dataset_ops.experimental_private_thread_pool_dataset
      dataset = dataset._then(op, threading.private_threadpool_size)
    # Our kernels always do both. TensorFlow must be told to, or a seed gives another order.
    rewrites = ["noop_elimination", "shuffle_and_repeat_fusion"]
    if options.experimental_deterministic is False:
      rewrites.append("make_sloppy")
    return dataset._then(gen_dataset_ops.optimize_dataset, rewrites)._variant_tensor

  @staticmethod
  def from_tensors(tensors: Any) -> Dataset:
    """Has `tensors` as its only element."""
    tensors = structure.normalize_element(tensors)
    spec = structure.type_spec_from_value(tensors)
    shapes = structure.get_flat_tensor_shapes(spec)
    return Dataset(gen_dataset_ops.tensor_dataset(structure.to_tensor_list(tensors), shapes), spec)

  @staticmethod
  def from_tensor_slices(tensors: Any) -> Dataset:
    """Has an element for each row of `tensors`."""
    tensors = structure.normalize_element(tensors)
    spec = structure.unbatch(structure.type_spec_from_value(tensors))
    components = structure.to_batched_tensor_list(tensors)
    shapes = structure.get_flat_tensor_shapes(spec)
    return Dataset(gen_dataset_ops.tensor_slice_dataset(components, shapes), spec)

  @staticmethod
  def from_sparse_tensor_slices(sparse_tensor: sparse_tensor.SparseTensor) -> Dataset:
    """Has the indices, the values and the dense shape of each row."""
    parts = sparse_tensor.indices, sparse_tensor.values, sparse_tensor.dense_shape
    rank = (parts[0].shape[1] - 1).merge_with(parts[2].shape[0] - 1)
    shapes: list[Any] = [[None, rank], [None], [rank]]
    spec = tuple(TensorSpec(shape, part.dtype) for shape, part in zip(shapes, parts))
    return Dataset(gen_dataset_ops.sparse_tensor_slice_dataset(*parts), spec)

  @staticmethod
  def from_generator(
    generator: Function, output_types: Any, output_shapes: Any = None, args: Any = None
  ) -> Dataset:
    """Has what `generator(*args)` yields. Each pass calls it again, with `args` as NumPy values."""
    spec = structure.convert_legacy_structure(output_types, output_shapes, None)
    return Dataset(generators.make_variant(generator, spec, () if args is None else args), spec)

  @staticmethod
  def range(*args: TensorLike) -> Dataset:
    """Counts in int64, taking its arguments as Python's `range` does."""
    if not 1 <= len(args) <= 3:
      raise ValueError(f"Invalid arguments to RangeDataset: {args}")
    start, stop, step = (0, *args, 1) if len(args) == 1 else (*args, 1)[:3]
    spec = TensorSpec([], dtypes.int64)
    variant = gen_dataset_ops.range_dataset(start, stop, step, **structure.flat_attrs(spec))
    return Dataset(variant, spec)

  @staticmethod
  def list_files(
    file_pattern: TensorLike, shuffle: bool | None = None, seed: Any = None
  ) -> Dataset:
    """Has the names that match one or more patterns: shuffled, unless `shuffle` is False."""
    with ops.name_scope("list_files"):
      patterns = ops.convert_to_tensor(file_pattern, dtypes.string, "file_pattern")
      names = gen_io_ops.matching_files(patterns)
      count = array_ops.size(names, out_type=dtypes.int64)
      message = ["No files matched pattern: ", patterns]
      with ops.control_dependencies([control_flow_ops.Assert(count > 0, message)]):
        dataset = Dataset.from_tensor_slices(array_ops.identity(names))
      if shuffle is None or shuffle:
        dataset = dataset.shuffle(math_ops.maximum(count, 1), seed)
      return dataset

  @staticmethod
  def zip(datasets: Any) -> Dataset:
    """Turns a nest of datasets into a dataset of nests, as long as the shortest."""
    inputs = nest.flatten(datasets)
    if not all(isinstance(dataset, Dataset) for dataset in inputs):
      raise TypeError(
        "The argument to `Dataset.zip()` must be a nested structure of datasets, made of tuples "
        f"and dicts and not of lists: {datasets!r}"
      )
    spec = nest.map_structure(get_structure, datasets)
    variants = [dataset._variant_tensor for dataset in inputs]
    return Dataset(
      gen_dataset_ops.zip_dataset(variants, **structure.flat_attrs(spec)), spec, inputs
    )

  def concatenate(self, dataset: Dataset) -> Dataset:
    """Appends a dataset whose elements differ at most in their shapes."""
    spec = structure.relax(self.element_spec, get_structure(dataset))
    joined = self._then(gen_dataset_ops.concatenate_dataset, dataset._variant_tensor, spec=spec)
    return Dataset(joined._variant_tensor, spec, [self, dataset])

  def repeat(self, count: TensorLike | None = None) -> Dataset:
    """Goes through the dataset `count` times; for ever if that is None or -1."""
    return self._then(gen_dataset_ops.repeat_dataset, -1 if count is None else count)

  def enumerate(self, start: TensorLike = 0) -> Dataset:
    """Pairs each element with its number."""
    return Dataset.zip((Dataset.range(start, dtypes.int64.max), self))

  def shuffle(
    self, buffer_size: TensorLike, seed: Any = None, reshuffle_each_iteration: bool | None = None
  ) -> Dataset:
    """Draws each element at random from the next `buffer_size`; by default, anew in each pass."""
    return self._then(
      gen_dataset_ops.shuffle_dataset,
      buffer_size,
      *random_seed.get_seed(seed),
      reshuffle_each_iteration=reshuffle_each_iteration,
    )

  def cache(self, filename: TensorLike = "") -> Dataset:
    """Keeps the first whole pass: in memory, or in a file that later programs use too."""
    return self._then(gen_dataset_ops.cache_dataset, filename)

  def take(self, count: TensorLike) -> Dataset:
    """Has the first `count` elements; all if it is -1."""
    return self._then(gen_dataset_ops.take_dataset, count)

  def skip(self, count: TensorLike) -> Dataset:
    """Leaves out the first `count` elements; all if it is -1."""
    return self._then(gen_dataset_ops.skip_dataset, count)

  def shard(self, num_shards: TensorLike, index: TensorLike) -> Dataset:
    """Has the elements whose number modulo `num_shards` is `index`."""
    return self._then(gen_dataset_ops.shard_dataset, num_shards, index)

  def prefetch(self, buffer_size: TensorLike | None) -> Dataset:
    """Makes elements on a thread of its own, ahead of their use."""
    size = AUTOTUNE if buffer_size is None else buffer_size
    return self._then(gen_dataset_ops.prefetch_dataset, size)

  def batch(self, batch_size: TensorLike, drop_remainder: TensorLike = False) -> Dataset:
    """Stacks consecutive elements. The batch size is static only if the remainder is dropped."""
    spec = batch_spec(self.element_spec, batch_size, drop_remainder)
    return self._then(gen_dataset_ops.batch_dataset_v2, batch_size, drop_remainder, spec=spec)

  def padded_batch(
    self,
    batch_size: TensorLike,
    padded_shapes: Any,
    padding_values: Any = None,
    drop_remainder: TensorLike = False,
  ) -> Dataset:
    """Like `batch`, but first pads each component. A size of None or -1 pads to the longest."""
    sizes, values, padded = padding.convert(self.element_spec, padded_shapes, padding_values)
    spec = batch_spec(padded, batch_size, drop_remainder)
    shapes = structure.get_flat_tensor_shapes(spec)
    variant = gen_dataset_ops.padded_batch_dataset_v2(
      self._variant_tensor, batch_size, sizes, values, drop_remainder, shapes
    )
    return Dataset(variant, spec, [self])

  def unbatch(self) -> Dataset:
    """Has the rows of each element."""
    spec, rows = structure.unbatch(self.element_spec), self
    if not all(isinstance(component, TensorSpec) for component in nest.flatten(spec)):
      rows = self.map(lambda *element: structure.to_batched_tensor_list(element))
    return rows._then(gen_dataset_ops.experimental_unbatch_dataset, spec=spec)

  def window(
    self,
    size: TensorLike,
    shift: TensorLike | None = None,
    stride: TensorLike = 1,
    drop_remainder: TensorLike = False,
  ) -> Dataset:
    """Has windows of `size` elements, `stride` apart, with a dataset for each component.

    Each window starts `shift` elements after the last; by default, `size`.
    """
    inputs = size, size if shift is None else shift, stride, drop_remainder
    spec = nest.map_structure(DatasetSpec, self.element_spec)
    return self._then(gen_dataset_ops.window_dataset, *inputs, spec=spec)

  def map(self, map_func: Function, num_parallel_calls: TensorLike | None = None) -> Dataset:
    """Applies `map_func` to each element. Parallel calls keep the order."""
    f = self._trace(map_func, "map")
    if num_parallel_calls is None:
      return self._then(gen_dataset_ops.map_dataset, f.captured, f=f.added(), spec=f.output_spec)
    op = gen_dataset_ops.parallel_map_dataset
    return self._then(op, f.captured, num_parallel_calls, f=f.added(), spec=f.output_spec)

  def filter(self, predicate: Function) -> Dataset:
    """Has the elements for which `predicate` returns true."""
    f = self._trace(predicate, "filter")
    f.check_returns_scalar(dtypes.bool, "predicate")
    return self._then(gen_dataset_ops.filter_dataset, f.captured, predicate=f.added())

  map_with_legacy_function = map
  filter_with_legacy_function = filter

  def flat_map(self, map_func: Function) -> Dataset:
    """Concatenates the datasets that `map_func` makes of the elements."""
    return self._then_flatten(gen_dataset_ops.flat_map_dataset, map_func)

  def interleave(
    self,
    map_func: Function,
    cycle_length: TensorLike = AUTOTUNE,
    block_length: TensorLike = 1,
    num_parallel_calls: TensorLike | None = None,
  ) -> Dataset:
    """Takes `block_length` elements in turn from `cycle_length` of the datasets of `map_func`."""
    inputs = map_func, cycle_length, block_length
    if num_parallel_calls is None:
      return self._then_flatten(gen_dataset_ops.interleave_dataset, *inputs)
    op = gen_dataset_ops.parallel_interleave_dataset_v2
    return self._then_flatten(op, *inputs, num_parallel_calls)

  def reduce(self, initial_state: Any, reduce_func: Function) -> Any:
    """Returns the state that is left once `reduce_func(state, element)` has seen every element."""
    state = structure.normalize_element(initial_state)
    f, spec = structured_function.trace_with_state(
      reduce_func,
      "reduce",
      structure.type_spec_from_value(state),
      self.element_spec,
      self._variant_tensor,
    )
    inputs = self._apply_options(), structure.to_tensor_list(state), f.captured, f.added()
    tensors = gen_dataset_ops.reduce_dataset(*inputs, **structure.flat_attrs(spec))
    return structure.from_tensor_list(spec, tensors)

  def apply(self, transformation_func: Transformation) -> Dataset:
    """Returns `transformation_func(self)`, so that it can stand in a chain."""
    dataset = transformation_func(self)
    if not isinstance(dataset, Dataset):
      raise TypeError(f"`transformation_func` must return a Dataset. Got {type(dataset)}.")
    return dataset

  def options(self) -> Options:
    """Returns the options that this dataset and its inputs were given."""
    return Options() if self._options is None else Options().merge(self._options)

  def with_options(self, options: Options) -> Dataset:
    """Sets options for the whole pipeline that this dataset becomes a part of."""
    dataset = Dataset(self._variant_tensor, self.element_spec)
    dataset._options = self.options().merge(options)
    return dataset

  def make_one_shot_iterator(self) -> iterator_ops.Iterator:
    """See `tf.data.make_one_shot_iterator`."""
    return iterator_ops.make_one_shot_iterator(self)

  def make_initializable_iterator(self, shared_name: str | None = None) -> iterator_ops.Iterator:
    """See `tf.data.make_initializable_iterator`."""
    return iterator_ops.make_initializable_iterator(self, shared_name)


DatasetV1 = DatasetV2 = Dataset


@tf_export("data.DatasetSpec", "data.experimental.DatasetStructure")
class DatasetSpec(structure.ContainerSpec):
  """Describes a component that is itself a dataset."""

  value_type = Dataset

  def _from_variant(self, variant: Tensor) -> Dataset:
    return Dataset(variant, self._element_spec)


def batch_spec(element_spec: Any, batch_size: TensorLike, drop_remainder: TensorLike) -> Any:
  """Returns the spec of a batch of such elements."""
  size, is_whole = (
    tensor_util.constant_value(x) if isinstance(x, Tensor) else x
    for x in (batch_size, drop_remainder)
  )
  is_known = is_whole and size is not None and size > 0
  return structure.batch(element_spec, int(size) if is_known else None)


@tf_export("data.experimental.to_variant")
def to_variant(dataset: Dataset) -> Tensor:
  return dataset._variant_tensor


@tf_export("data.experimental.from_variant")
def from_variant(variant: Tensor, structure: Any) -> Dataset:
  return Dataset(variant, structure)
