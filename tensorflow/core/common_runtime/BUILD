load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = [
    "//tensorflow:__pkg__",
    "//tensorflow/c:__subpackages__",
    "//tensorflow/core/distributed_runtime:__subpackages__",
    "//tensorflow/core/graph/serialization:__pkg__",
])

tf_cc_library(
    name = "common_runtime",
    units = 2,
    deps = [
        "//tensorflow/core/framework",
        "//tensorflow/core/graph",
        "//tensorflow/core/public",
        "//tensorflow/stream_executor/host",
    ],
)
