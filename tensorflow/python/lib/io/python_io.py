"""`tf.python_io`, under the module path that some programs import it from."""

from tensorflow.python.lib.io.tf_record import (
  TFRecordCompressionType,
  TFRecordOptions,
  TFRecordWriter,
  tf_record_iterator,
)

__all__ = ["TFRecordCompressionType", "TFRecordOptions", "TFRecordWriter", "tf_record_iterator"]
