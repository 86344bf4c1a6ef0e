"""Input pipelines and their iterators."""

import functools
from collections.abc import Callable
from typing import Any

import tensorflow as tf

_DATASET = tf.data.Dataset
_MORE = tf.data.experimental


def _raw(op: str, **arguments: Any) -> Callable[[Any], Any]:
  """Returns a transformation by an op that keeps the elements' form."""

  def apply(source: Any) -> Any:
    form = {"output_types": [tf.int64], "output_shapes": [None]}
    variant = getattr(tf.raw_ops, op)(input_dataset=_MORE.to_variant(source), **arguments, **form)
    return _MORE.from_variant(variant, _MORE.TensorStructure(tf.int64, None))

  return apply


_SUM = _MORE.Reducer(lambda key: key, tf.add, tf.identity)
_TRANSFORMATIONS: list[Callable[[Any], Any]] = [
  lambda d: d.skip(1).take(5).shard(2, 1).repeat(2).prefetch(2),
  lambda d: d.shuffle(3, seed=1).batch(2).apply(_MORE.unbatch()).cache(),
  lambda d: d.concatenate(_DATASET.zip((d, d)).map(tf.add)).filter(lambda x: x > 0),
  lambda d: d.map(tf.range, num_parallel_calls=2).padded_batch(2, [None]),
  lambda d: d.window(3, 2).flat_map(lambda window: window.batch(3)),
  lambda d: d.interleave(_DATASET.range, 2, 2).interleave(_DATASET.range, 2, 1, 2),
  lambda d: d.apply(_MORE.parallel_interleave(_DATASET.range, 2)).apply(_MORE.unique()),
  lambda d: d.apply(_MORE.shuffle_and_repeat(3, 2)).apply(_MORE.map_and_batch(tf.abs, 2)),
  lambda d: d.apply(_MORE.group_by_window(lambda x: x % 2, lambda _, rows: rows.batch(2), 2)),
  lambda d: d.apply(_MORE.group_by_reducer(lambda x: x % 2, _SUM)).apply(_MORE.ignore_errors()),
  lambda d: d.apply(_MORE.scan(tf.to_int64(0), lambda total, x: (total + x, total))),
  lambda d: _MORE.choose_from_datasets([d, d], d.apply(_MORE.take_while(lambda x: x < 2))),
  lambda _: _DATASET.from_sparse_tensor_slices(tf.SparseTensor([[0, 1], [2, 0]], [1, 2], [3, 2])),
  lambda _: _DATASET.from_tensor_slices(([[1], [2]], ["a", "b"])),
  lambda _: _DATASET.from_generator(lambda: range(3), tf.int64),
  lambda _: _MORE.RandomDataset(1),
  _raw("BatchDataset", batch_size=2),
  _raw("ExperimentalMaxIntraOpParallelismDataset", max_intra_op_parallelism=1),
  _raw("ExperimentalPrivateThreadPoolDataset", num_threads=1),
  _raw("ExperimentalSlidingWindowDataset", window_size=2, window_shift=1, window_stride=2),
  _raw("ModelDataset"),
  _raw("OptimizeDataset", optimizations=["map_fusion"]),
]


def iterate(dataset: Any) -> list[Any]:
  iterator = dataset.make_initializable_iterator()
  return [iterator.initializer, *[iterator.get_next()] * 2]


def _transformed(transformation: Callable[[Any], Any]) -> list[Any]:
  return iterate(transformation(_DATASET.range(8)))


def _iterators() -> list[Any]:
  iterator = _DATASET.range(8).make_initializable_iterator()
  form: dict[str, Any] = {"output_types": [tf.int64], "output_shapes": [[]]}
  name = iterator.string_handle()
  handles = [
    tf.raw_ops.IteratorFromStringHandle(string_handle=name, **form),
    tf.raw_ops.IteratorFromStringHandleV2(string_handle=name, **form),
  ]
  return [
    iterator.initializer,
    *[tf.raw_ops.IteratorGetNextSync(iterator=handle, **form) for handle in handles],
    _MORE.get_next_as_optional(iterator).get_value(),
    _MORE.get_single_element(_DATASET.range(1)),
    _DATASET.range(3).reduce(tf.to_int64(0), tf.add),
  ]


PROGRAMS = [_iterators, *[functools.partial(_transformed, each) for each in _TRANSFORMATIONS]]
