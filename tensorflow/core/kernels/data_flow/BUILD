load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

tf_cc_library(
    name = "data_flow",
    deps = [
        "//tensorflow/core/framework",
        "//tensorflow/core/kernels/array",
        "//tensorflow/core/kernels/rows",
    ],
)
