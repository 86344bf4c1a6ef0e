"""Layers that make a functional model's `add_loss` and `add_metric` a part of its graph."""

from typing import Any

from tensorflow.python.keras.engine import base_layer


class AddLoss(base_layer.Layer):
  """Adds its input to the losses."""

  def __init__(self, unconditional: bool = False, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self._configure(unconditional=unconditional)

  def call(self, inputs: Any) -> Any:
    self.add_loss(inputs, inputs)
    return inputs


class AddMetric(base_layer.Layer):
  """Reports its input as a metric."""

  def __init__(
    self, aggregation: str | None = None, metric_name: str | None = None, **kwargs: Any
  ) -> None:
    super().__init__(**kwargs)
    self._configure(aggregation=aggregation, metric_name=metric_name)

  def call(self, inputs: Any) -> Any:
    self.add_metric(inputs, self.aggregation, self.metric_name)
    return inputs
