"""The keys and method names of the standard signatures."""

from tensorflow.python.util.tf_export import tf_export

DEFAULT_SERVING_SIGNATURE_DEF_KEY = tf_export(
  "saved_model.DEFAULT_SERVING_SIGNATURE_DEF_KEY",
  "saved_model.signature_constants.DEFAULT_SERVING_SIGNATURE_DEF_KEY",
)("serving_default")
DEFAULT_TRAIN_SIGNATURE_DEF_KEY = "train"
DEFAULT_EVAL_SIGNATURE_DEF_KEY = "eval"

CLASSIFY_METHOD_NAME = tf_export(
  "saved_model.CLASSIFY_METHOD_NAME", "saved_model.signature_constants.CLASSIFY_METHOD_NAME"
)("tensorflow/serving/classify")
CLASSIFY_INPUTS = tf_export(
  "saved_model.CLASSIFY_INPUTS", "saved_model.signature_constants.CLASSIFY_INPUTS"
)("inputs")
CLASSIFY_OUTPUT_CLASSES = tf_export(
  "saved_model.CLASSIFY_OUTPUT_CLASSES", "saved_model.signature_constants.CLASSIFY_OUTPUT_CLASSES"
)("classes")
CLASSIFY_OUTPUT_SCORES = tf_export(
  "saved_model.CLASSIFY_OUTPUT_SCORES", "saved_model.signature_constants.CLASSIFY_OUTPUT_SCORES"
)("scores")

PREDICT_METHOD_NAME = tf_export(
  "saved_model.PREDICT_METHOD_NAME", "saved_model.signature_constants.PREDICT_METHOD_NAME"
)("tensorflow/serving/predict")
PREDICT_INPUTS = tf_export(
  "saved_model.PREDICT_INPUTS", "saved_model.signature_constants.PREDICT_INPUTS"
)("inputs")
PREDICT_OUTPUTS = tf_export(
  "saved_model.PREDICT_OUTPUTS", "saved_model.signature_constants.PREDICT_OUTPUTS"
)("outputs")

REGRESS_METHOD_NAME = tf_export(
  "saved_model.REGRESS_METHOD_NAME", "saved_model.signature_constants.REGRESS_METHOD_NAME"
)("tensorflow/serving/regress")
REGRESS_INPUTS = tf_export(
  "saved_model.REGRESS_INPUTS", "saved_model.signature_constants.REGRESS_INPUTS"
)("inputs")
REGRESS_OUTPUTS = tf_export(
  "saved_model.REGRESS_OUTPUTS", "saved_model.signature_constants.REGRESS_OUTPUTS"
)("outputs")

SUPERVISED_TRAIN_METHOD_NAME = "tensorflow/supervised/training"
SUPERVISED_EVAL_METHOD_NAME = "tensorflow/supervised/eval"
