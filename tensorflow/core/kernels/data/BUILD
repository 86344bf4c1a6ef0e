load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

tf_cc_library(
    name = "data",
    units = 2,
    deps = [
        "//tensorflow/core/framework",
        "//tensorflow/core/framework/calls",
        "//tensorflow/core/kernels/random",
        "//tensorflow/core/lib/io",
        "//tensorflow/core/platform/files",
        "//tensorflow/core/util",
        "//tensorflow/core/util/csv",
    ],
)
