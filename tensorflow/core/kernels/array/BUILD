load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

tf_cc_library(
    name = "array",
    units = 2,
    deps = [
        "//tensorflow/core/framework",
        "//tensorflow/core/kernels/gpu:loop",
        "//tensorflow/core/kernels/rows",
        "//tensorflow/core/kernels/state",
        "//tensorflow/core/ops/array",
    ],
)
