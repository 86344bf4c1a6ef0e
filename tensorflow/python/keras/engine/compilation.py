"""The part of `Model` that builds and feeds the steps of training, evaluation and prediction."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, ops, sparse_tensor, tensor_util
from tensorflow.python.keras import optimizers
from tensorflow.python.keras.backend import config, graph_function, state
from tensorflow.python.keras.engine import base_layer, feeding, network, objectives
from tensorflow.python.keras.metrics import base as metrics_base
from tensorflow.python.keras.utils import generic_utils, tf_utils
from tensorflow.python.ops import array_ops
from tensorflow.python.util import nest


def _placeholder_like(value: Any, name: str) -> Any:
  if isinstance(value, sparse_tensor.SparseTensorValue):
    return array_ops.sparse_placeholder(value.values.dtype, [None] * len(value.dense_shape), name)
  array = feeding.as_array(value)
  kind = np.dtype(array.dtype).kind
  dtype = config.floatx() if kind == "f" else dtypes.string if kind in "OSU" else array.dtype
  return array_ops.placeholder(dtype, [None, *(array.shape[1:] or [1])], name)


class Compilable(network.Network):
  """A network with an optimizer, losses and metrics."""

  _UNOWNED = network.Network._UNOWNED | {"loss"}
  _settings: Any = None
  _objectives: Any = None
  _fed: Any = None  # The inputs that are placeholders, their names and their shapes.
  _fed_for: Any = None
  _resetter: Any = None
  train_function: Any = None
  test_function: Any = None
  predict_function: Any = None

  def compile(
    self,
    optimizer: Any,
    loss: Any = None,
    metrics: Any = None,
    loss_weights: Any = None,
    sample_weight_mode: Any = None,
    weighted_metrics: Any = None,
    target_tensors: Any = None,
    distribute: Any = None,
    **kwargs: Any,
  ) -> None:
    """Prepares for training the weights that are trainable now.

    Each argument but `optimizer` may also be a list or a dictionary, with an entry per output.

    Args:
      optimizer: A Keras optimizer, its name, or an optimizer of `tf.train`.
      loss: A function of targets and outputs, its name, or a `Loss`. An output without a loss takes
        no targets.
      metrics: A list of functions, names or `Metric`s. "accuracy" is chosen to suit the loss.
      loss_weights: The outputs' factors in the total loss.
      sample_weight_mode: "temporal" for a weight per sample and time step.
      weighted_metrics: Metrics that count sample and class weights.
      target_tensors: Tensors to use instead of fed targets.
      distribute: Must be None.
      **kwargs: The `feed_dict`, `fetches`, `options` and `run_metadata` of each step.
    """
    if distribute is not None or kwargs.pop("run_eagerly", None):
      raise ValueError("`distribute` and `run_eagerly` are not supported")
    kwargs.pop("experimental_run_tf_function", None)  # It concerns eager execution alone.
    allowed = "feed_dict", "fetches", "options", "run_metadata"
    generic_utils.validate_kwargs(kwargs, allowed, "Invalid keyword argument in `compile`:")
    self.optimizer = optimizers.get(optimizer)
    self.loss, self.loss_weights, self.sample_weight_mode = loss, loss_weights, sample_weight_mode
    self._settings = objectives.Settings(
      loss, metrics, weighted_metrics, sample_weight_mode, loss_weights, target_tensors
    )
    self._function_kwargs = kwargs
    self._objectives = self._resetter = None
    self.train_function = self.test_function = self.predict_function = None
    if self.outputs:
      self._make_objectives()
    self._resume_restoration()

  def _make_objectives(self) -> None:
    with self._graph.as_default():
      everything = base_layer.Layer.losses.fget(self)  # type: ignore[attr-defined]
      penalties = self._relevant(everything, "_unconditional_loss", self.inputs)
      self._objectives = objectives.Objectives(self, self._settings, penalties)
    self._resetter = None
    # Noted now, since a GAN freezes a shared part between compiling two models.
    updates = self._relevant(self.updates, "_unconditional_update", self.inputs)
    self._training = _Training(self.trainable_weights, updates)

  @property
  def _graph(self) -> ops.Graph:
    return ops._get_graph_from_inputs(self.outputs)

  def _set_inputs(self, inputs: Any) -> None:
    """Calls a model that has no `inputs` yet, on tensors or on placeholders like the arrays."""
    if feeding.is_plain_list(inputs):
      inputs = np.asarray(inputs)
    elif isinstance(inputs, list | tuple) and len(inputs) == 1:
      inputs = inputs[0]
    flat = feeding.leaves(inputs)
    names = [f"input_{i + 1}" for i in range(len(flat))]
    self.input_names = sorted(inputs) if isinstance(inputs, Mapping) else names
    tensors = [
      x if tensor_util.is_tensor(x) else _placeholder_like(x, name) for x, name in zip(flat, names)
    ]
    if isinstance(inputs, Mapping):
      inputs = dict(zip(self.input_names, tensors))
    else:
      inputs = tensors if type(inputs) in (list, tuple) else tensors[0]
    arguments = {"training": state.learning_phase()} if self._expects_training_arg else {}
    outputs = self(inputs, **arguments)
    self.inputs, self.outputs = tensors, nest.flatten(outputs)
    self.output_names = [f"output_{i + 1}" for i in range(len(self.outputs))]
    self._objectives = self.train_function = self.test_function = self.predict_function = None

  def _fed_inputs(self) -> tuple[list[Any], list[str], list[Any]]:
    if self._fed_for is not self.outputs:  # A Sequential model may have changed.
      pairs = [
        (x, name)
        for x, name in zip(self.inputs, self.input_names)
        if (x.values if isinstance(x, sparse_tensor.SparseTensor) else x).op.type == "Placeholder"
      ]
      tensors = [x for x, _ in pairs]
      self._fed = tensors, [name for _, name in pairs], list(map(tf_utils.static_shape, tensors))
      self._fed_for, self.predict_function = self.outputs, None
    return self._fed

  def _input_values(self, x: Any, *_: Any) -> list[Any]:
    if not self.outputs:
      self._set_inputs(x)
    return feeding.inputs(x, *self._fed_inputs()[1:])

  def _values(
    self, x: Any, y: Any = None, sample_weight: Any = None, class_weight: Any = None
  ) -> list[Any]:
    """Returns what to feed a step of training or evaluation."""
    self._assert_compiled()
    values = self._input_values(x)
    if self._objectives is None:
      self._make_objectives()
    values += feeding.targets(self._objectives.fed_heads, y, sample_weight, class_weight)
    feeding.sample_count(values)
    return values

  def _assert_compiled(self) -> None:
    if self._settings is None:
      raise RuntimeError(
        "You must compile your model before training/testing. Use `model.compile(optimizer, loss)`."
      )

  def _make_function(self, outputs: list[Any], updates: list[Any], *more_inputs: Any) -> Any:
    inputs = [*self._fed_inputs()[0], *more_inputs]
    options = getattr(self, "_function_kwargs", {})
    return graph_function.function(inputs, outputs, updates, **options)

  def _make_train_function(self) -> None:
    self._assert_compiled()
    if self.train_function is None:
      made = self._objectives
      with self._graph.as_default():
        weights = self._training.weights
        updates = (
          self.optimizer.get_updates(loss=made.total_loss, params=weights) if weights else []
        )
        self.train_function = self._make_function(
          list(made.results.values()),
          [*updates, *self._training.updates],
          *made.placeholders,
          state.symbolic_learning_phase(),
        )
        self._resume_restoration()

  def _state_updates(self) -> list[Any]:
    return self._relevant(self.state_updates, "_unconditional_update", self.inputs)

  def _make_test_function(self) -> None:
    self._assert_compiled()
    if self.test_function is None:
      results, placeholders = self._objectives.results, self._objectives.placeholders
      self.test_function = self._make_function(
        list(results.values()), self._state_updates(), *placeholders
      )

  def _make_predict_function(self) -> None:
    if self.outputs and self._fed_inputs() and self.predict_function is None:
      self.predict_function = self._make_function(self.outputs, self._state_updates())

  def _step_function(self, mode: str) -> Callable[[list[Any]], Any]:
    """Returns the function from `_values`, or for "predict" `_input_values`, to the results."""
    getattr(self, f"_make_{mode}_function")()
    function = getattr(self, f"{mode}_function")
    return (lambda values: function([*values, True])) if mode == "train" else function

  @property
  def total_loss(self) -> Any:
    """The tensor that training minimises."""
    return self._objectives.total_loss

  @property
  def targets(self) -> list[Any]:
    """The tensors of the targets."""
    return [head.target for head in self._objectives.heads]

  @property
  def sample_weights(self) -> list[Any]:
    """The placeholders of the sample weights."""
    return [head.sample_weight for head in self._objectives.heads]

  @property
  def run_eagerly(self) -> bool:
    return False

  @property
  def metrics(self) -> list[Any]:
    """The metrics from `compile`, and then those from `add_metric`."""
    return (self._objectives.metrics if self._objectives else []) + super().metrics

  @property
  def metrics_names(self) -> list[str]:
    """The names of what `evaluate` and `train_on_batch` return."""
    return list(self._objectives.results) if self._objectives else ["loss"]

  def reset_metrics(self) -> None:
    """Makes the metrics forget the batches so far."""
    if self._resetter is None:
      self._resetter = metrics_base.resetter(self.metrics)
    self._resetter()


class _Training:
  """What a step of training changes. In an object of its own, the model does not own it twice."""

  def __init__(self, weights: list[Any], updates: list[Any]) -> None:
    self.weights, self.updates = weights, updates
