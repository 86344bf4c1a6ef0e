load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

tf_cc_library(
    name = "state",
    deps = [
        "//tensorflow/core/codegen",
        "//tensorflow/core/framework",
        "//tensorflow/core/kernels/math:drivers",
        "//tensorflow/core/kernels/rows",
    ],
)
