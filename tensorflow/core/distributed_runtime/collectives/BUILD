load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow:__pkg__"])

tf_cc_library(
    name = "collectives",
    linkopts = ["-ldl"],
    deps = [
        "//tensorflow/core/framework",
        "//tensorflow/stream_executor",
        "//tensorflow/stream_executor/cuda",
        "//third_party:mpi_headers",
    ],
)
