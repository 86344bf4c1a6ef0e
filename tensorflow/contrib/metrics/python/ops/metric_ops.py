"""The `streaming_` metrics, and ways to bundle metrics."""
# ruff: noqa: F403

from collections.abc import Mapping

from tensorflow.contrib.metrics.python.ops.curves import *
from tensorflow.contrib.metrics.python.ops.older_names import *
from tensorflow.contrib.metrics.python.ops.statistics import *
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops.streaming.state import Metric


def aggregate_metrics(*value_update_tuples: Metric) -> tuple[list[Tensor], list[Tensor]]:
  """Returns a list of the values and a list of the updates."""
  if not value_update_tuples:
    raise ValueError("Expected at least one value_tensor/update_op pair")
  values, updates = zip(*value_update_tuples)
  return list(values), list(updates)


def aggregate_metric_map(
  names_to_tuples: Mapping[str, Metric],
) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
  """Returns the values by name and the updates by name."""
  values, updates = aggregate_metrics(*names_to_tuples.values())
  return dict(zip(names_to_tuples, values)), dict(zip(names_to_tuples, updates))
