"""The older home of `tf.data.experimental`, and the transformations that it alone has."""

# ruff: noqa: F401, F403
from tensorflow.contrib.data.transformations import *
from tensorflow.python.data.experimental.ops.batching import (
  dense_to_sparse_batch,
  map_and_batch,
  unbatch,
)
from tensorflow.python.data.experimental.ops.consumers import TFRecordWriter, get_single_element
from tensorflow.python.data.experimental.ops.grouping import (
  Reducer,
  bucket_by_sequence_length,
  group_by_reducer,
  group_by_window,
)
from tensorflow.python.data.experimental.ops.interleave_ops import (
  choose_from_datasets,
  parallel_interleave,
  sample_from_datasets,
)
from tensorflow.python.data.experimental.ops.random_ops import RandomDataset
from tensorflow.python.data.experimental.ops.readers import (
  CsvDataset,
  make_batched_features_dataset,
  make_csv_dataset,
  parse_example_dataset,
)
from tensorflow.python.data.experimental.ops.resampling import rejection_resample
from tensorflow.python.data.experimental.ops.transformations import (
  Counter,
  copy_to_device,
  enumerate_dataset,
  ignore_errors,
  prefetch_to_device,
  scan,
  shuffle_and_repeat,
  unique,
)
from tensorflow.python.data.ops.dataset_ops import AUTOTUNE
from tensorflow.python.data.ops.iterator_ops import get_next_as_optional
from tensorflow.python.data.ops.optional_ops import Optional
