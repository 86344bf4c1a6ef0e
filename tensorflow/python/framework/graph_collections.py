"""Named lists that a graph keeps for its users, such as the list of trainable variables."""

import re
from collections.abc import Hashable, Iterable
from typing import Any

from tensorflow.python.util.tf_export import tf_export


@tf_export("GraphKeys")
class GraphKeys:
  """The names of the collections that the library itself fills and reads."""

  GLOBAL_VARIABLES = VARIABLES = "variables"
  LOCAL_VARIABLES = "local_variables"
  METRIC_VARIABLES = "metric_variables"
  MODEL_VARIABLES = "model_variables"
  TRAINABLE_VARIABLES = "trainable_variables"
  MOVING_AVERAGE_VARIABLES = "moving_average_variables"
  CONCATENATED_VARIABLES = "concatenated_variables"
  TRAINABLE_RESOURCE_VARIABLES = "trainable_resource_variables"
  _VARIABLE_COLLECTIONS = (
    GLOBAL_VARIABLES,
    LOCAL_VARIABLES,
    METRIC_VARIABLES,
    MODEL_VARIABLES,
    TRAINABLE_VARIABLES,
    MOVING_AVERAGE_VARIABLES,
    CONCATENATED_VARIABLES,
    TRAINABLE_RESOURCE_VARIABLES,
  )

  # The parts of a model.
  WEIGHTS = "weights"
  BIASES = "biases"
  ACTIVATIONS = "activations"
  LOSSES = "losses"
  REGULARIZATION_LOSSES = "regularization_losses"
  UPDATE_OPS = "update_ops"
  SUMMARIES = "summaries"

  # What a training loop runs.
  GLOBAL_STEP = "global_step"
  EVAL_STEP = "eval_step"
  INIT_OP = "init_op"
  LOCAL_INIT_OP = "local_init_op"
  READY_OP = "ready_op"
  READY_FOR_LOCAL_INIT_OP = "ready_for_local_init_op"
  SUMMARY_OP = "summary_op"
  TRAIN_OP = "train_op"
  QUEUE_RUNNERS = "queue_runners"
  TABLE_INITIALIZERS = "table_initializer"
  RESOURCES = "resources"
  LOCAL_RESOURCES = "local_resources"

  # What is saved with a graph.
  SAVERS = "savers"
  SAVEABLE_OBJECTS = "saveable_objects"
  ASSET_FILEPATHS = "asset_filepaths"
  COND_CONTEXT = "cond_context"
  WHILE_CONTEXT = "while_context"


class GraphCollections:
  """The part of a Graph that holds its collections."""

  def __init__(self) -> None:
    self._collections: dict[Hashable, list[Any]] = {}

  def _check_not_finalized(self) -> None:
    raise NotImplementedError

  @property
  def collections(self) -> list[Hashable]:
    """The keys of all collections."""
    return list(self._collections)

  def get_all_collection_keys(self) -> list[str]:
    """Returns the keys that are strings; other keys are private to the code that uses them."""
    return [key for key in self.collections if isinstance(key, str)]

  def add_to_collection(self, name: Hashable, value: Any) -> None:
    """Appends `value` to the collection `name`."""
    self._check_not_finalized()
    self.get_collection_ref(name).append(value)

  def add_to_collections(self, names: str | Iterable[Hashable], value: Any) -> None:
    """Appends `value` to each collection in `names`, once."""
    for name in [names] if isinstance(names, str) else dict.fromkeys(names):
      self.add_to_collection(name, value)

  def get_collection_ref(self, name: Hashable) -> list[Any]:
    """Returns the collection's own list, so that changing it changes the collection."""
    return self._collections.setdefault(name, [])

  def get_collection(self, name: Hashable, scope: str | None = None) -> list[Any]:
    """Returns a copy of a collection; with `scope`, the items whose names start with that regex."""
    items = list(self._collections.get(name, ()))
    if scope is None:
      return items
    return [item for item in items if hasattr(item, "name") and re.match(scope, item.name)]

  def clear_collection(self, name: Hashable) -> None:
    """Removes a collection."""
    self._check_not_finalized()
    self._collections.pop(name, None)
