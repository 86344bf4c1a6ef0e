load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

tf_cc_library(
    name = "files",
    deps = [
        "//tensorflow/core/framework",
        "//tensorflow/core/kernels/resources",
        "//tensorflow/core/lib/io",
        "//tensorflow/core/util/checkpoint",
    ],
)
