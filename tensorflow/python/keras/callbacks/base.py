"""`Callback`, and the list that passes each event on."""

from collections.abc import Callable, Iterable
from typing import Any

from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.callbacks.Callback")
class Callback:
  """A subclass overrides the events that it wants.

  `logs` holds the losses and metrics so far and, for a batch, its number `batch` and its `size`.
  `model` and `params` are set before the first event. Setting `model.stop_training` ends `fit`.
  """

  model: Any = None
  params: Any = None
  validation_data: Any = None

  def set_params(self, params: dict[str, Any]) -> None:
    self.params = params

  def set_model(self, model: Any) -> None:
    self.model = model

  def on_train_batch_begin(self, batch: int, logs: Any = None) -> None:
    self.on_batch_begin(batch, logs)

  def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
    self.on_batch_end(batch, logs)

  def on_batch_begin(self, batch: int, logs: Any = None) -> None:
    """The short name of `on_train_batch_begin`."""

  def on_batch_end(self, batch: int, logs: Any = None) -> None:
    """The short name of `on_train_batch_end`."""

  def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
    """Called before each epoch of training."""

  def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
    """Called after each epoch of training."""

  def on_train_begin(self, logs: Any = None) -> None:
    """Called before training."""

  def on_train_end(self, logs: Any = None) -> None:
    """Called after training."""

  def on_test_begin(self, logs: Any = None) -> None:
    """Called before evaluation or validation."""

  def on_test_batch_begin(self, batch: int, logs: Any = None) -> None:
    """Called before each batch of evaluation or validation."""

  def on_test_end(self, logs: Any = None) -> None:
    """Called after evaluation or validation."""

  def on_test_batch_end(self, batch: int, logs: Any = None) -> None:
    """Called after each batch of evaluation or validation."""

  def on_predict_begin(self, logs: Any = None) -> None:
    """Called before prediction."""

  def on_predict_batch_begin(self, batch: int, logs: Any = None) -> None:
    """Called before each batch of prediction."""

  def on_predict_end(self, logs: Any = None) -> None:
    """Called after prediction."""

  def on_predict_batch_end(self, batch: int, logs: Any = None) -> None:
    """Called after each batch of prediction."""


class CallbackList:
  """Has the methods of a `Callback`, each of which calls that of all its members."""

  def __init__(self, callbacks: Iterable[Any] | None = None) -> None:
    self.callbacks = list(callbacks or ())

  def hook(self, name: str) -> Callable[..., None]:
    """Returns the function for one event."""
    methods = [getattr(each, name) for each in self.callbacks if hasattr(each, name)]

    def notify(*args: Any) -> None:
      for method in methods:
        method(*args)

    return notify

  def __getattr__(self, name: str) -> Callable[..., None]:
    if not name.startswith(("on_", "set_")):
      raise AttributeError(name)
    return self.hook(name)

  def attach(self, model: Any, params: dict[str, Any]) -> None:
    self.set_model(model)
    self.set_params(params)


@tf_export("keras.callbacks.History")
class History(Callback):
  """What `fit` returns: `history` has a list of values for each loss and metric, by `epoch`."""

  def __init__(self) -> None:
    self.epoch: list[int] = []
    self.history: dict[str, list[Any]] = {}

  def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
    self.epoch.append(epoch)
    for key, value in (logs or {}).items():
      self.history.setdefault(key, []).append(value)


@tf_export("keras.callbacks.LambdaCallback")
class LambdaCallback(Callback):
  """A callback whose methods are the given functions. `kwargs` become attributes too."""

  def __init__(
    self,
    on_epoch_begin: Any = None,
    on_epoch_end: Any = None,
    on_batch_begin: Any = None,
    on_batch_end: Any = None,
    on_train_begin: Any = None,
    on_train_end: Any = None,
    **kwargs: Any,
  ) -> None:
    methods = {key: value for key, value in locals().items() if key.startswith("on_") and value}
    vars(self).update(methods | kwargs)
