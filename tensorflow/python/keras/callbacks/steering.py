"""The callbacks that act on training: they save, stop, or change the learning rate."""

import glob
import logging
import os
import re
from typing import Any

import numpy as np

from tensorflow.python.keras.backend import state
from tensorflow.python.keras.callbacks.base import Callback
from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.util.tf_export import tf_export


class _Monitor(Callback):
  """Watches for the best value of the log `monitor`. In `mode` "auto", an accuracy should rise."""

  def __init__(self, monitor: str, mode: str, verbose: int, min_delta: float = 0) -> None:
    if mode not in ("auto", "min", "max"):
      logging.getLogger("tensorflow").warning("Mode %s is unknown, fallback to auto mode.", mode)
    looks_like_score = "acc" in monitor or monitor.startswith("fmeasure")
    self._sign = 1 if mode == "max" or (mode != "min" and looks_like_score) else -1
    self.monitor, self.verbose, self.min_delta = monitor, verbose, abs(min_delta)
    self._forget()

  def _forget(self) -> None:
    self.best, self.wait = -self._sign * np.inf, 0

  def _read(self, logs: Any) -> Any:
    if (value := (logs or {}).get(self.monitor)) is None:
      logging.getLogger("tensorflow").warning(
        "%s is conditioned on `%s`, which is not available. Available metrics are: %s",
        type(self).__name__,
        self.monitor,
        ", ".join(logs or ()),
      )
    return value

  def _improves(self, value: Any) -> bool:
    """Returns whether `value` is the new best, and notes it."""
    is_better = self._sign * value > self._sign * self.best + self.min_delta
    if is_better:
      self.best, self.wait = value, 0
    return is_better

  def _say(self, epoch: int, message: str) -> None:
    if self.verbose:
      print(f"\nEpoch {epoch + 1:05d}: {message}")


@tf_export("keras.callbacks.ModelCheckpoint")
class ModelCheckpoint(_Monitor):
  """Saves the model to `filepath`, which is formatted with `epoch` and the logs.

  `save_freq` is "epoch" or a number of samples, and the keyword `period` a number of epochs. With
  `load_weights_on_restart`, training starts from the newest file that fits `filepath`.
  """

  def __init__(
    self,
    filepath: Any,
    monitor: str = "val_loss",
    verbose: int = 0,
    save_best_only: bool = False,
    save_weights_only: bool = False,
    mode: str = "auto",
    save_freq: Any = "epoch",
    load_weights_on_restart: bool = False,
    **kwargs: Any,
  ) -> None:
    super().__init__(monitor, mode, verbose)
    generic_utils.validate_kwargs(kwargs, ["period"])
    if save_freq != "epoch" and not isinstance(save_freq, int):
      raise ValueError(f"Unrecognized save_freq: {save_freq}")
    self.filepath, self.period = os.fspath(filepath), kwargs.get("period", 1)
    self.save_best_only, self.save_weights_only = save_best_only, save_weights_only
    self.save_freq, self.load_weights_on_restart = save_freq, load_weights_on_restart
    self._epoch = self._unsaved = 0

  def set_model(self, model: Any) -> None:
    self.model = model
    if not model._is_graph_network and type(model).__name__ != "Sequential":
      self.save_weights_only = True  # A subclass's architecture is code.

  def on_train_begin(self, logs: Any = None) -> None:
    if self.load_weights_on_restart:
      pattern = "*".join(map(glob.escape, re.split(r"\{.*?\}", self.filepath)))
      if paths := glob.glob(f"{pattern}.index") or glob.glob(pattern):
        self.model.load_weights(max(paths, key=os.path.getmtime).removesuffix(".index"))

  def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
    self._epoch = epoch

  def on_batch_end(self, batch: int, logs: Any = None) -> None:
    if self.save_freq != "epoch":
      self._save_if_due(self._epoch, logs, logs["size"], self.save_freq)

  def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
    if self.save_freq == "epoch":
      self._save_if_due(epoch, logs or {}, 1, self.period)

  def _save_if_due(self, epoch: int, logs: Any, progress: int, period: int) -> None:
    self._unsaved += progress
    if self._unsaved < period:
      return
    self._unsaved, reason, best = 0, "", self.best
    if self.save_best_only:
      if (value := self._read(logs)) is None:
        return
      if not self._improves(value):
        self._say(epoch, f"{self.monitor} did not improve from {best:0.5f}")
        return
      reason = f"{self.monitor} improved from {best:0.5f} to {value:0.5f}, "
    path = self.filepath.format(epoch=epoch + 1, **logs)
    self._say(epoch, f"{reason}saving model to {path}")
    (self.model.save_weights if self.save_weights_only else self.model.save)(path)


@tf_export("keras.callbacks.EarlyStopping")
class EarlyStopping(_Monitor):
  """Stops after `patience` epochs in which `monitor` beats neither its best nor `baseline`."""

  def __init__(
    self,
    monitor: str = "val_loss",
    min_delta: float = 0,
    patience: int = 0,
    verbose: int = 0,
    mode: str = "auto",
    baseline: float | None = None,
    restore_best_weights: bool = False,
  ) -> None:
    super().__init__(monitor, mode, verbose, min_delta)
    self.patience, self.baseline = patience, baseline
    self.restore_best_weights = restore_best_weights
    self.stopped_epoch = 0
    self.best_weights: Any = None

  def on_train_begin(self, logs: Any = None) -> None:
    self._forget()
    self.stopped_epoch, self.best_weights = 0, None
    if self.baseline is not None:
      self.best = self.baseline

  def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
    if (value := self._read(logs)) is None:
      return
    if self._improves(value):
      self.best_weights = self.model.get_weights() if self.restore_best_weights else None
      return
    self.wait += 1
    if self.wait >= self.patience:
      self.stopped_epoch, self.model.stop_training = epoch, True
      if self.best_weights is not None:
        self.model.set_weights(self.best_weights)

  def on_train_end(self, logs: Any = None) -> None:
    if self.stopped_epoch and self.verbose:
      print(f"Epoch {self.stopped_epoch + 1:05d}: early stopping")


def _rate_variable(model: Any) -> Any:
  if not hasattr(getattr(model.optimizer, "lr", None), "assign"):
    raise ValueError('Optimizer must have a "lr" attribute, and it must be a variable.')
  return model.optimizer.lr


@tf_export("keras.callbacks.LearningRateScheduler")
class LearningRateScheduler(Callback):
  """Starts each epoch at the rate `schedule(epoch, rate)`, or `schedule(epoch)`."""

  def __init__(self, schedule: Any, verbose: int = 0) -> None:
    self.schedule, self.verbose = schedule, verbose

  def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
    variable = _rate_variable(self.model)
    try:
      rate = self.schedule(epoch, float(state.get_value(variable)))
    except TypeError:
      rate = self.schedule(epoch)
    if not isinstance(rate, int | float | np.number):
      raise ValueError(f'The output of the "schedule" function should be float, not {rate!r}.')
    state.set_value(variable, rate)
    if self.verbose:
      print(f"\nEpoch {epoch + 1:05d}: LearningRateScheduler reducing learning rate to {rate}.")

  def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
    if logs is not None:
      logs["lr"] = state.get_value(_rate_variable(self.model))


@tf_export("keras.callbacks.ReduceLROnPlateau")
class ReduceLROnPlateau(_Monitor):
  """Multiplies the rate by `factor` after `patience` epochs without a best, then cools down."""

  def __init__(
    self,
    monitor: str = "val_loss",
    factor: float = 0.1,
    patience: int = 10,
    verbose: int = 0,
    mode: str = "auto",
    min_delta: float = 1e-4,
    cooldown: int = 0,
    min_lr: float = 0,
    **kwargs: Any,
  ) -> None:
    generic_utils.validate_kwargs(kwargs, ["epsilon"])  # The old name of `min_delta`.
    super().__init__(monitor, mode, verbose, kwargs.get("epsilon", min_delta))
    if factor >= 1:
      raise ValueError("ReduceLROnPlateau does not support a factor >= 1.0.")
    self.factor, self.patience, self.cooldown, self.min_lr = factor, patience, cooldown, min_lr
    self.cooldown_counter = 0

  def on_train_begin(self, logs: Any = None) -> None:
    self._forget()
    self.cooldown_counter = 0

  def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
    variable = _rate_variable(self.model)
    logs["lr"] = rate = state.get_value(variable)
    if (value := self._read(logs)) is None:
      return
    if self.cooldown_counter:
      self.cooldown_counter, self.wait = self.cooldown_counter - 1, 0
    if self._improves(value) or self.cooldown_counter:
      return
    self.wait += 1
    if self.wait >= self.patience and rate > self.min_lr:
      lower = max(float(rate) * self.factor, self.min_lr)
      state.set_value(variable, lower)
      self._say(epoch, f"ReduceLROnPlateau reducing learning rate to {lower}.")
      self.cooldown_counter, self.wait = self.cooldown, 0


@tf_export("keras.callbacks.TerminateOnNaN")
class TerminateOnNaN(Callback):
  """Stops when a batch's loss is not finite."""

  def on_batch_end(self, batch: int, logs: Any = None) -> None:
    if not np.isfinite((logs or {}).get("loss", 0)):
      print(f"Batch {batch}: Invalid loss, terminating training")
      self.model.stop_training = True
