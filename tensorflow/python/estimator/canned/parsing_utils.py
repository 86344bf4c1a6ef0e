"""What `tf.parse_example` must read for a canned Estimator."""

from typing import Any

from tensorflow.python.estimator.canned import head
from tensorflow.python.feature_column import base
from tensorflow.python.framework import dtypes
from tensorflow.python.ops import parsing_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("estimator.regressor_parse_example_spec")
def regressor_parse_example_spec(
  feature_columns: Any,
  label_key: str,
  label_dtype: Any = dtypes.float32,
  label_default: Any = None,
  label_dimension: int = 1,
  weight_column: Any = None,
) -> dict[str, Any]:
  """Returns the features of some columns, a label and perhaps a weight."""
  specs = base.make_parse_example_spec(feature_columns)
  more = [(label_key, parsing_ops.FixedLenFeature((label_dimension,), label_dtype, label_default))]
  if weight_column is not None:
    more += head.as_weight_column(weight_column).parse_example_spec.items()
  for key, spec in more:
    if key in specs:
      raise ValueError(f"The label or weight {key} should not be used as feature: {list(specs)}")
    specs[key] = spec
  return specs


@tf_export("estimator.classifier_parse_example_spec")
def classifier_parse_example_spec(
  feature_columns: Any,
  label_key: str,
  label_dtype: Any = dtypes.int64,
  label_default: Any = None,
  weight_column: Any = None,
) -> dict[str, Any]:
  """Like `regressor_parse_example_spec`, for a label that is one integer or string."""
  return regressor_parse_example_spec(
    feature_columns, label_key, label_dtype, label_default, 1, weight_column
  )
