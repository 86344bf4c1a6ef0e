"""The loops over epochs and batches, which keep the callbacks informed."""

import contextlib
import itertools
import logging
from collections.abc import Callable, Container, Iterator
from typing import Any

import numpy as np

from tensorflow.python.keras.callbacks import base as callbacks_base
from tensorflow.python.keras.callbacks import reporting
from tensorflow.python.keras.engine import batches as batches_lib
from tensorflow.python.keras.engine import feeding


def _started(batches: batches_lib.Batches) -> Iterator[list[Any]]:
  """Draws a batch ahead, since a model may be built from the first one."""
  items = batches.epoch()
  first = next(items, None)
  if first is None:
    raise ValueError("The data has no batches.")
  return itertools.chain([first], items)


def _params(batches: batches_lib.Batches, verbose: int, names: list[str]) -> dict[str, Any]:
  return {
    "batch_size": batches.batch_size,
    "epochs": 1,
    "steps": batches.steps,
    "samples": batches.samples if batches.steps is None else None,
    "verbose": verbose,
    "do_validation": False,
    "metrics": names,
  }


def _run(
  items: Iterator[list[Any]],
  step: Callable[[list[Any]], Any],
  mode: str,
  callbacks: callbacks_base.CallbackList,
  names: list[str],
) -> Iterator[tuple[int, Any]]:
  """Yields the size and the results of each batch."""
  begin, end = (callbacks.hook(f"on_{mode}_batch_{stage}") for stage in ("begin", "end"))
  for index, values in enumerate(items):
    size = feeding.length(values[0]) if values and values[0] is not None else 1
    logs = {"batch": index, "size": size}
    begin(index, logs)
    results = step(values)
    logs.update(zip(names, results) if names else {"outputs": results})
    end(index, logs)
    yield size, results


def _measure(
  model: Any, items: Iterator[list[Any]], mode: str, callbacks: callbacks_base.CallbackList
) -> tuple[list[Any], int]:
  """Returns the mean losses and the last values of the metrics, and the number of batches."""
  step, count = model._step_function(mode), model._objectives.loss_count
  model.reset_metrics()
  totals, samples, steps = [0.0] * count, 0, 0
  results: list[Any] = []
  for size, results in _run(items, step, mode, callbacks, model.metrics_names):
    totals = [total + float(loss) * size for total, loss in zip(totals, results)]
    samples, steps = samples + size, steps + 1
    if mode == "train" and model.stop_training:
      break
  return ([total / samples for total in totals] + results[count:] if steps else []), steps


@contextlib.contextmanager
def _single_pass(
  model: Any, batches: batches_lib.Batches, mode: str, verbose: int, callbacks: Any
) -> Iterator[tuple[Iterator[list[Any]], callbacks_base.CallbackList]]:
  with contextlib.closing(batches):
    items = _started(batches)
    names = model.metrics_names if mode == "test" else []
    params = _params(batches, verbose, names)
    stateful = names[model._objectives.loss_count :] if names else []
    bar = [reporting.PassProgress("samples" if params["samples"] else "steps", stateful)]
    listeners = callbacks_base.CallbackList([*(callbacks or ()), *(bar if verbose else ())])
    listeners.attach(model, params)
    listeners.hook(f"on_{mode}_begin")(None)
    yield items, listeners
    listeners.hook(f"on_{mode}_end")(None)


def evaluate(model: Any, batches: batches_lib.Batches, verbose: int, callbacks: Any) -> Any:
  """See `Model.evaluate`."""
  with _single_pass(model, batches, "test", verbose, callbacks) as (items, listeners):
    results, _ = _measure(model, items, "test", listeners)
  return results[0] if len(results) == 1 else results


def predict(model: Any, batches: batches_lib.Batches, verbose: int, callbacks: Any) -> Any:
  """See `Model.predict`."""
  with _single_pass(model, batches, "predict", verbose, callbacks) as (items, listeners):
    step = model._step_function("predict")
    parts = [results for _, results in _run(items, step, "predict", listeners, [])]
  outputs = [np.concatenate(list(map(np.atleast_1d, column))) for column in zip(*parts)]
  return outputs[0] if len(outputs) == 1 else outputs


def fit(
  model: Any,
  batches: batches_lib.Batches,
  validation: Callable[[], batches_lib.Batches] | None,
  validation_freq: Any,
  epochs: range,
  verbose: int,
  callbacks: Any,
) -> Any:
  """See `Model.fit`. `validation` opens the data for one validation."""
  if not isinstance(validation_freq, Container):
    if validation_freq < 1:
      raise ValueError("`validation_freq` can not be less than 1.")
    validation_freq = range(validation_freq, epochs.stop + 1, validation_freq)
  with contextlib.closing(batches):
    items = _started(batches)
    model._step_function("train")
    names = model.metrics_names
    validation_names = [f"val_{name}" for name in names] if validation else []
    params = _params(batches, verbose, names + validation_names)
    params |= {"epochs": epochs.stop, "do_validation": validation is not None}
    model.history, model.stop_training = callbacks_base.History(), False
    unit = "samples" if params["samples"] else "steps"
    bar = reporting.ProgbarLogger(unit, names[model._objectives.loss_count :] + validation_names)
    listeners = callbacks_base.CallbackList(
      [*(callbacks or ()), model.history, *([bar] if verbose else ())]
    )
    listeners.attach(model, params)
    if verbose and params["samples"] and validation:
      with contextlib.closing(validation()) as held_out:
        if held_out.samples:
          print(f"Train on {batches.samples} samples, validate on {held_out.samples} samples")
    listeners.on_train_begin(None)
    for epoch in epochs:
      if model.stop_training:
        break
      logs: dict[str, Any] = {}
      listeners.on_epoch_begin(epoch, logs)
      results, steps = _measure(model, items, "train", listeners)
      items = batches.epoch()
      if steps < (batches.steps or 1) and not model.stop_training:
        logging.getLogger("tensorflow").warning(
          "Your data ran out; interrupting training. Make sure that it has at least "
          "`steps_per_epoch * epochs` batches, for example with a dataset's `repeat()`."
        )
        model.stop_training = True
      if not steps:
        break
      logs.update(zip(names, results))
      if validation and epoch + 1 in validation_freq and not model.stop_training:
        with contextlib.closing(validation()) as held_out:
          listeners.on_test_begin(None)
          logs.update(
            zip(validation_names, _measure(model, held_out.epoch(), "test", listeners)[0])
          )
          listeners.on_test_end(None)
      listeners.on_epoch_end(epoch, logs)
    listeners.on_train_end(None)
  return model.history
