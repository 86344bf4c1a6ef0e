load("//util:layers.bzl", "this_layer_and_above")
load("//util:proto.bzl", "tf_proto_library")

package(default_visibility = this_layer_and_above())

PYTHON_ONLY = [
    "control_flow.proto",
    "queue_runner.proto",
]

FRONT_END = [
    "meta_graph.proto",
    "saved_model.proto",
    "saved_object_graph.proto",
    "saver.proto",
    "struct.proto",
    "trackable_object_graph.proto",
]

DISTRIBUTED = [
    "master.proto",
    "named_tensor.proto",
    "tensorflow_server.proto",
    "worker.proto",
]

tf_proto_library(
    name = "distributed",
    srcs = DISTRIBUTED,
    deps = [":protos"],
)

# A .proto file lives where users import its Python module from; all are compiled here.
tf_proto_library(
    name = "protos",
    srcs = glob(
        ["*.proto"],
        exclude = PYTHON_ONLY + DISTRIBUTED + FRONT_END,
    ) + [
        "//tensorflow/core/framework:protos",
        "//tensorflow/core/lib:protos",
        "//tensorflow/core/util:saved_tensor_slice.proto",
    ],
    python_only = PYTHON_ONLY + [
        "//tensorflow:contrib_protos",
        "//tensorflow/core/example:protos",
        "//tensorflow/core/profiler:protos",
        "//tensorflow/core/util:event.proto",
        "//tensorflow/python:training/checkpoint_state.proto",
    ],
)

tf_proto_library(
    name = "front_end_protos",
    srcs = FRONT_END + ["//tensorflow/core/framework:front_end_protos"],
    deps = [":protos"],
)
