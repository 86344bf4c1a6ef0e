"""The usual tags of a SavedModel's graphs."""

from tensorflow.python.util.tf_export import tf_export

SERVING = tf_export("saved_model.SERVING", "saved_model.tag_constants.SERVING")("serve")
TRAINING = tf_export("saved_model.TRAINING", "saved_model.tag_constants.TRAINING")("train")
GPU = tf_export("saved_model.GPU", "saved_model.tag_constants.GPU")("gpu")
TPU = tf_export("saved_model.TPU", "saved_model.tag_constants.TPU")("tpu")
EVAL = "eval"
