"""The public names of the messages that describe a graph."""

from tensorflow.core.framework import attr_value_pb2, graph_pb2, node_def_pb2
from tensorflow.python.util.tf_export import tf_export

AttrValue = tf_export("AttrValue")(attr_value_pb2.AttrValue)
NameAttrList = tf_export("NameAttrList")(attr_value_pb2.NameAttrList)
GraphDef = tf_export("GraphDef")(graph_pb2.GraphDef)
NodeDef = tf_export("NodeDef")(node_def_pb2.NodeDef)
