load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = [
    "//tensorflow/core/common_runtime:__subpackages__",
    "//tensorflow/core/distributed_runtime:__subpackages__",
])

# The debugger: a rewrite of a step's graph, and the kernels of the nodes that it adds.
tf_cc_library(
    name = "debug",
    deps = [
        "//tensorflow/core/graph",
        "//tensorflow/core/graph/serialization",
        "//tensorflow/core/lib/io",
        "//tensorflow/core/platform/files",
        "//tensorflow/core/protobuf:protos",
        "//tensorflow/core/util",
    ],
)
