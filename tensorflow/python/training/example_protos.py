"""The public names of the messages that hold training examples."""

from tensorflow.core.example import example_pb2, feature_pb2
from tensorflow.python.util.tf_export import tf_export

Example = tf_export("train.Example")(example_pb2.Example)
SequenceExample = tf_export("train.SequenceExample")(example_pb2.SequenceExample)
BytesList = tf_export("train.BytesList")(feature_pb2.BytesList)
FloatList = tf_export("train.FloatList")(feature_pb2.FloatList)
Int64List = tf_export("train.Int64List")(feature_pb2.Int64List)
Feature = tf_export("train.Feature")(feature_pb2.Feature)
Features = tf_export("train.Features")(feature_pb2.Features)
FeatureList = tf_export("train.FeatureList")(feature_pb2.FeatureList)
FeatureLists = tf_export("train.FeatureLists")(feature_pb2.FeatureLists)
