"""The ops of tf.data, whose values are datasets and iterators."""

from tensorflow.python.kernel_tests.op_case import TestedIn


def _datasets(names: str, prefix: str = "") -> list[str]:
  return [f"{prefix}{name}Dataset" for name in names.split()]


CASES = [
  TestedIn(
    "tensorflow/python/data/ops/dataset_ops_test.py",
    *_datasets("Tensor TensorSlice SparseTensorSlice Range Generator Take Skip Repeat Shard Zip"),
    *_datasets("Concatenate Shuffle Cache Batch PaddedBatch Window Prefetch Optimize Model Reduce"),
    *_datasets("Map ParallelMap Filter FlatMap Interleave"),
    *_datasets("Unbatch MaxIntraOpParallelism PrivateThreadPool", "Experimental"),
    *["If", "StatelessIf", "While", "StatelessWhile"],
    *["BatchDatasetV2", "PaddedBatchDatasetV2", "ParallelInterleaveDatasetV2"],
  ),
  TestedIn(
    "tensorflow/python/data/ops/iterator_ops_test.py",
    *["Iterator", "IteratorV2", "OneShotIterator", "MakeIterator", "IteratorToStringHandle"],
    *["IteratorFromStringHandle", "IteratorFromStringHandleV2"],
    *["IteratorGetNext", "IteratorGetNextSync", "IteratorGetNextAsOptional"],
    *["OptionalFromValue", "OptionalGetValue", "OptionalHasValue", "OptionalNone"],
  ),
  TestedIn(
    "tensorflow/python/data/ops/readers_test.py",
    *_datasets("TextLine TFRecord FixedLengthRecord ExperimentalCSV"),
    *["FixedLengthRecordDatasetV2", "ExperimentalDatasetToTFRecord"],
  ),
  TestedIn(
    "tensorflow/python/data/experimental/ops/experimental_test.py",
    *_datasets("Random DirectedInterleave IgnoreErrors Unique SlidingWindow Scan", "Experimental"),
    *_datasets("MapAndBatch TakeWhile ParallelInterleave", "Experimental"),
    *_datasets("GroupByWindow GroupByReducer", "Experimental"),
    *["ShuffleAndRepeatDataset", "DatasetToSingleElement", "ExperimentalDatasetCardinality"],
  ),
]
