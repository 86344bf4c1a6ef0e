"""Applies columns to features, as Keras layers."""

from typing import Any

from tensorflow.python.feature_column import models
from tensorflow.python.feature_column.base import Features
from tensorflow.python.framework import ops
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.keras.engine.base_layer import Layer
from tensorflow.python.ops import array_ops, check_ops
from tensorflow.python.util.tf_export import tf_export


class _ColumnsLayer(Layer):
  _UNOWNED = Layer._UNOWNED | {"_feature_columns", "_states"}
  _takes_sequences = False

  def __init__(
    self, feature_columns: Any, trainable: bool = True, name: str | None = None, **kwargs: Any
  ) -> None:
    super().__init__(trainable=trainable, name=name, **{"dtype": "float32"} | kwargs)
    self._feature_columns = models.dense_columns(feature_columns, self._takes_sequences)
    self._width = sum(column.variable_shape.num_elements() for column in self._feature_columns)
    self._states: dict[Any, Any] = {}

  def build(self, input_shape: Any) -> None:
    for column in self._feature_columns:

      def make(name: str, scope: str = column._scope_name, **options: Any) -> Any:
        return self.add_weight(f"{scope}/{name}", **options)

      self._states[column] = column._create_state(make)

  def get_config(self) -> dict[str, Any]:
    raise NotImplementedError(f"The feature columns of {self.name} have no config.")

  def _joined(self, features: Features, record: dict[Any, Any] | None = None) -> ops.Tensor:
    outputs = {}
    for column, state in self._states.items():
      with ops.name_scope(column._scope_name):
        outputs[column] = models.flat_values(column, features, state)
    models.check_batch_sizes(outputs)
    if record is not None:
      record.update(outputs)
    return array_ops.concat(list(outputs.values()), -1)


@tf_export("keras.layers.DenseFeatures")
class DenseFeatures(_ColumnsLayer):
  """Turns a dict of features into a matrix, like `tf.feature_column.input_layer`."""

  _is_feature_layer = True

  def call(  # type: ignore[override]
    self, features: Any, cols_to_output_tensors: dict[Any, Any] | None = None
  ) -> ops.Tensor:
    return self._joined(Features(features), cols_to_output_tensors)

  def compute_output_shape(self, input_shape: Any) -> TensorShape:
    return TensorShape([None, self._width])


@tf_export("keras.experimental.SequenceFeatures")
class SequenceFeatures(_ColumnsLayer):
  """Turns sequence columns into values of shape [batch, time, width], and each example's length."""

  _takes_sequences = True

  def call(self, features: Any) -> tuple[ops.Tensor, ops.Tensor]:  # type: ignore[override]
    batch = Features(features)
    length, *others = (column._sequence_length(batch) for column in self._feature_columns)
    complaint = "All sequence columns must have the same lengths."
    with ops.control_dependencies(
      [check_ops.assert_equal(length, other, message=complaint) for other in others]
    ):
      length = array_ops.identity(length, name="sequence_length")
    return self._joined(batch), length

  def compute_output_shape(self, input_shape: Any) -> tuple[TensorShape, TensorShape]:
    return TensorShape([None, None, self._width]), TensorShape([None])
