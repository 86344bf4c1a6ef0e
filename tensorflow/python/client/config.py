"""The messages that configure sessions and runs. They are apart since protobuf is slow to load."""

from tensorflow.core.protobuf import config_pb2
from tensorflow.python.util.tf_export import tf_export

ConfigProto = tf_export("ConfigProto")(config_pb2.ConfigProto)
GPUOptions = tf_export("GPUOptions")(config_pb2.GPUOptions)
GraphOptions = tf_export("GraphOptions")(config_pb2.GraphOptions)
OptimizerOptions = tf_export("OptimizerOptions")(config_pb2.OptimizerOptions)
RunMetadata = tf_export("RunMetadata")(config_pb2.RunMetadata)
RunOptions = tf_export("RunOptions")(config_pb2.RunOptions)
