"""The graph side of `Dataset.from_generator`."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from tensorflow.python.data.ops.structured_function import StructuredFunction
from tensorflow.python.data.util import nest, structure
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.tensor_spec import TensorSpec
from tensorflow.python.ops import gen_dataset_ops, script_ops


class _Passes:
  """The passes over a generator that are in progress, by number."""

  def __init__(self, generator: Callable[..., Iterable[Any]], element_spec: Any) -> None:
    self._generator = generator
    self._element_spec = element_spec
    self._converters = [_converter(spec) for spec in nest.flatten(element_spec)]
    self._numbers = itertools.count()
    self._iterators: dict[int, Iterator[Any]] = {}

  def begin(self, *args: Any) -> np.int64:
    number = next(self._numbers)
    self._iterators[number] = iter(self._generator(*args))
    return np.int64(number)

  def advance(self, number: Any) -> list[np.ndarray]:
    element = next(self._iterators[int(number)])
    try:
      values = nest.flatten_up_to(self._element_spec, element)
    except (TypeError, ValueError) as error:
      raise TypeError(
        f"`generator` yielded an element that did not match the expected structure. {error}"
      ) from None
    return [convert(value) for convert, value in zip(self._converters, values)]

  def end(self, number: Any) -> Any:
    self._iterators.pop(int(number), None)
    return number


def _converter(spec: TensorSpec) -> Callable[[Any], np.ndarray]:
  dtype = spec.dtype.as_numpy_dtype
  fits = functools.lru_cache(spec.shape.is_compatible_with)

  def convert(value: Any) -> np.ndarray:
    try:
      array = np.asarray(value, dtype)
    except (TypeError, ValueError, OverflowError) as error:
      raise TypeError(
        "`generator` yielded an element that could not be converted to the expected type, "
        f"{spec.dtype.name}: {error}"
      ) from None
    if not fits(array.shape):
      raise ValueError(
        f"`generator` yielded an element of shape {array.shape} where an element of shape "
        f"{spec.shape} was expected."
      )
    return array

  return convert


def make_variant(
  generator: Callable[..., Iterable[Any]], element_spec: Any, args: Sequence[Any]
) -> ops.Tensor:
  """Returns a dataset that calls `generator(*args)` for each pass."""
  if not callable(generator):
    raise TypeError("`generator` must be callable.")
  tensors = [ops.convert_to_tensor(arg, name="args") for arg in args]
  passes = _Passes(generator, element_spec)
  types = structure.get_flat_tensor_types(element_spec)
  number = TensorSpec([], dtypes.int64)
  trace = functools.partial(StructuredFunction, name="from_generator", input_spec=number)
  functions = [
    trace(lambda: script_ops.py_func(passes.begin, tensors, dtypes.int64), input_spec=()),
    trace(lambda n: script_ops.py_func(passes.advance, [n], types)),
    trace(lambda n: script_ops.py_func(passes.end, [n], dtypes.int64)),
  ]
  arguments: list[Any] = [f.captured for f in functions] + [f.added() for f in functions]
  return gen_dataset_ops.generator_dataset(*arguments, **structure.flat_attrs(element_spec))
