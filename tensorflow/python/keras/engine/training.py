"""`Model`: a network that can be trained on data."""

import functools
from typing import Any

import numpy as np

from tensorflow.python.keras.engine import batches, compilation, feeding, loops
from tensorflow.python.keras.utils import data_utils, generic_utils
from tensorflow.python.util.tf_export import tf_export

_DEFAULT_BATCH_SIZE = 32


@tf_export("keras.models.Model", "keras.Model")
class Model(compilation.Compilable):
  """Layers that are trained together: `Model(inputs, outputs)`, or a subclass with a `call`.

  Wherever a method takes data `x`, that is one of:

  - An array, or a list or dictionary with one for each input. The targets `y` are alike.
  - A `tf.data` dataset or iterator, a generator or a `keras.utils.Sequence`, whose items are the
    batches `(x, y)` or `(x, y, sample_weight)`.
  - Tensors, which are evaluated anew for each of a given number of steps.
  """

  stop_training = False
  history: Any = None
  _last_batch_was_alone = False

  def _batches(
    self,
    data: tuple[Any, ...],
    prepare: batches.Prepare,
    role: str,
    batch_size: int | None,
    steps: int | None,
    shuffle: Any = False,
    *queueing: Any,
  ) -> batches.Batches:
    x = data[0]
    if batches.is_stream(x):
      if any(part is not None for part in data[1:]) or batch_size is not None:
        raise ValueError(
          "`y`, `sample_weight` and `batch_size` must not be specified when `x` is a dataset, an "
          "iterator, a generator or a Sequence, since it makes whole batches."
        )
      if isinstance(x, data_utils.Sequence) or hasattr(x, "__next__"):
        return batches.PythonBatches(x, prepare, steps, shuffle, *queueing)
      element, restart = batches.next_element(x, role)
      return batches.TensorBatches(element, prepare, steps, restart)
    if batches.is_symbolic(x):
      if steps is None:
        name = "steps_per_epoch" if role == "train" else "steps"
        raise ValueError(
          f"When using data tensors as input to a model, you should specify the `{name}` argument."
        )
      return batches.TensorBatches(data, prepare, steps)
    arrays = prepare(*data)
    count = feeding.sample_count(arrays)
    fixed = next((shape[0] for shape in self._fed_inputs()[2] if shape), None)
    if fixed is not None and (batch_size not in (None, fixed) or count % fixed):
      raise ValueError(
        f"The model's inputs have the batch size {fixed}, so `batch_size` ({batch_size}) must "
        f"equal it, and the number of samples ({count}) must be divisible by it."
      )
    if batch_size is None:  # With `steps` alone, each step takes all the samples.
      batch_size = fixed or (_DEFAULT_BATCH_SIZE if steps is None else count)
    return batches.ArrayBatches(arrays, batch_size, shuffle, steps)

  def fit(
    self,
    x: Any = None,
    y: Any = None,
    batch_size: int | None = None,
    epochs: int = 1,
    verbose: int = 1,
    callbacks: Any = None,
    validation_split: float = 0.0,
    validation_data: Any = None,
    shuffle: Any = True,
    class_weight: Any = None,
    sample_weight: Any = None,
    initial_epoch: int = 0,
    steps_per_epoch: int | None = None,
    validation_steps: int | None = None,
    validation_freq: Any = 1,
    max_queue_size: int = 10,
    workers: int = 1,
    use_multiprocessing: bool = False,
    **kwargs: Any,
  ) -> Any:
    """Trains from `initial_epoch` up to `epochs`, and returns a `History`.

    Args:
      x: See the class.
      y: The targets, if `x` does not bring them.
      batch_size: For arrays; 32 by default.
      epochs: The number of the epoch at which to stop.
      verbose: 0 for silence, 1 for a progress bar, 2 for a line per epoch.
      callbacks: A list of `Callback`s.
      validation_split: The share of the arrays, from their end, to validate on instead of training.
      validation_data: `(x, y)`, `(x, y, sample_weight)`, or a source of such batches.
      shuffle: Whether to reorder arrays or a `Sequence` each epoch; "batch" moves whole batches.
      class_weight: A dictionary from classes to the weights of their samples.
      sample_weight: An array of weights, like `y`.
      initial_epoch: The number of the epoch at which to start.
      steps_per_epoch: Batches per epoch; by default, all.
      validation_steps: Batches per validation; by default, all.
      validation_freq: Validates every so many epochs, or after those in a collection, from 1.
      max_queue_size: How many batches of a generator or `Sequence` to make ahead.
      workers: How many threads make them; with 0, this thread does.
      use_multiprocessing: Uses processes instead of threads, for a `Sequence`.
      **kwargs: `nb_epoch`, the old name of `epochs`.
    """
    epochs = kwargs.pop("nb_epoch", epochs)
    generic_utils.validate_kwargs(kwargs, (), "Unrecognized keyword arguments:")
    self._assert_compiled()
    queueing = max_queue_size, workers, use_multiprocessing
    prepare = functools.partial(self._values, class_weight=class_weight)
    if validation_split and (batches.is_stream(x) or batches.is_symbolic(x)):
      raise ValueError("`validation_split` is only supported when the data are arrays.")
    if not 0 <= validation_split < 1:
      raise ValueError(f"`validation_split` must be in [0, 1), not {validation_split}")
    is_stream = batches.is_stream(validation_data)
    is_arrays = isinstance(validation_data, list | tuple) and len(validation_data) in (2, 3)
    if not (validation_data is None or is_stream or is_arrays):
      raise ValueError("`validation_data` must be (x_val, y_val) or (x_val, y_val, weights).")
    training: Any = self._batches(
      (x, y, sample_weight), prepare, "train", batch_size, steps_per_epoch, shuffle, *queueing
    )
    validation: Any = None
    if validation_data is not None:
      data = (validation_data,) if is_stream else tuple(validation_data)
      size = None if is_stream else batch_size
      validation = functools.partial(
        self._batches, data, self._values, "test", size, validation_steps, False, *queueing
      )
    elif validation_split:
      split, size = int(training.samples * (1 - validation_split)), training.batch_size
      kept, held_out = (
        [None if array is None else array[part] for array in training.arrays]
        for part in (slice(split), slice(split, None))
      )
      training = batches.ArrayBatches(kept, size, shuffle, steps_per_epoch)
      validation = functools.partial(batches.ArrayBatches, held_out, size, False, validation_steps)
    span = range(initial_epoch, epochs)
    return loops.fit(self, training, validation, validation_freq, span, verbose, callbacks)

  def evaluate(
    self,
    x: Any = None,
    y: Any = None,
    batch_size: int | None = None,
    verbose: int = 1,
    sample_weight: Any = None,
    steps: int | None = None,
    callbacks: Any = None,
    max_queue_size: int = 10,
    workers: int = 1,
    use_multiprocessing: bool = False,
  ) -> Any:
    """Returns the loss, or a list of the values of `metrics_names`. See `fit`."""
    self._assert_compiled()
    queueing = max_queue_size, workers, use_multiprocessing
    data = x, y, sample_weight
    source = self._batches(data, self._values, "test", batch_size, steps, False, *queueing)
    return loops.evaluate(self, source, verbose, callbacks)

  def predict(
    self,
    x: Any,
    batch_size: int | None = None,
    verbose: int = 0,
    steps: int | None = None,
    callbacks: Any = None,
    max_queue_size: int = 10,
    workers: int = 1,
    use_multiprocessing: bool = False,
  ) -> Any:
    """Returns the output, or a list of the outputs, for all samples. See `fit`."""
    queueing = max_queue_size, workers, use_multiprocessing
    first = next(iter(feeding.leaves(x)), None)
    if isinstance(first, np.ndarray) and first.shape[:1] == (0,):  # No batches to join.
      return self.predict_on_batch(x)
    source = self._batches((x,), self._input_values, "predict", batch_size, steps, False, *queueing)
    return loops.predict(self, source, verbose, callbacks)

  def _on_batch(self, mode: str, prepare: batches.Prepare, *data: Any) -> Any:
    x = data[0]
    if type(x) is not np.ndarray and (batches.is_stream(x) or batches.is_symbolic(x)):
      source = self._batches(data, prepare, mode, None, 1, False, 1, 0)
      values = next(source.epoch())
    else:
      values = prepare(*data)
    results = self._step_function(mode)(values)
    return results[0] if len(results) == 1 else results

  def _start_metrics(self, is_alone: bool) -> None:
    """A batch that is measured alone counts neither with those before it nor with those after."""
    if is_alone or self._last_batch_was_alone:
      self.reset_metrics()
    self._last_batch_was_alone = is_alone

  def train_on_batch(
    self,
    x: Any,
    y: Any = None,
    sample_weight: Any = None,
    class_weight: Any = None,
    reset_metrics: bool = True,
  ) -> Any:
    """Takes one step. Unless `reset_metrics`, the metrics go on from the calls before."""
    prepare = functools.partial(self._values, class_weight=class_weight)
    self._start_metrics(reset_metrics)
    return self._on_batch("train", prepare, x, y, sample_weight)

  def test_on_batch(
    self, x: Any, y: Any = None, sample_weight: Any = None, reset_metrics: bool = True
  ) -> Any:
    """Like `evaluate`, for one batch."""
    self._start_metrics(reset_metrics)
    return self._on_batch("test", self._values, x, y, sample_weight)

  def predict_on_batch(self, x: Any) -> Any:
    """Like `predict`, for one batch."""
    return self._on_batch("predict", self._input_values, x)

  def fit_generator(
    self,
    generator: Any,
    steps_per_epoch: int | None = None,
    epochs: int = 1,
    verbose: int = 1,
    callbacks: Any = None,
    validation_data: Any = None,
    validation_steps: int | None = None,
    validation_freq: Any = 1,
    class_weight: Any = None,
    max_queue_size: int = 10,
    workers: int = 1,
    use_multiprocessing: bool = False,
    shuffle: bool = True,
    initial_epoch: int = 0,
  ) -> Any:
    """Calls `fit`."""
    arguments = generic_utils.arguments_of(locals())
    return self.fit(arguments.pop("generator"), **arguments)

  def evaluate_generator(
    self,
    generator: Any,
    steps: int | None = None,
    callbacks: Any = None,
    max_queue_size: int = 10,
    workers: int = 1,
    use_multiprocessing: bool = False,
    verbose: int = 0,
  ) -> Any:
    """Calls `evaluate`."""
    arguments = generic_utils.arguments_of(locals())
    return self.evaluate(arguments.pop("generator"), **arguments)

  def predict_generator(
    self,
    generator: Any,
    steps: int | None = None,
    callbacks: Any = None,
    max_queue_size: int = 10,
    workers: int = 1,
    use_multiprocessing: bool = False,
    verbose: int = 0,
  ) -> Any:
    """Calls `predict`."""
    arguments = generic_utils.arguments_of(locals())
    return self.predict(arguments.pop("generator"), **arguments)
