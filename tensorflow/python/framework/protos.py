"""The protocol buffer classes that have public names."""

from tensorflow.core.framework import attr_value_pb2, graph_pb2, node_def_pb2
from tensorflow.core.protobuf import cluster_pb2, config_pb2
from tensorflow.python.util.tf_export import tf_export

AttrValue = tf_export("AttrValue")(attr_value_pb2.AttrValue)
NameAttrList = tf_export("NameAttrList")(attr_value_pb2.NameAttrList)
GraphDef = tf_export("GraphDef")(graph_pb2.GraphDef)
NodeDef = tf_export("NodeDef")(node_def_pb2.NodeDef)

ClusterDef = tf_export("train.ClusterDef")(cluster_pb2.ClusterDef)
JobDef = tf_export("train.JobDef")(cluster_pb2.JobDef)

ConfigProto = tf_export("ConfigProto")(config_pb2.ConfigProto)
GPUOptions = tf_export("GPUOptions")(config_pb2.GPUOptions)
GraphOptions = tf_export("GraphOptions")(config_pb2.GraphOptions)
OptimizerOptions = tf_export("OptimizerOptions")(config_pb2.OptimizerOptions)
RunMetadata = tf_export("RunMetadata")(config_pb2.RunMetadata)
RunOptions = tf_export("RunOptions")(config_pb2.RunOptions)
