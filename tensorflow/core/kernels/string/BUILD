load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

tf_cc_library(
    name = "string",
    deps = [
        "//tensorflow/core/framework",
        "//tensorflow/core/kernels/rows",
        "//tensorflow/core/lib/hash",
        "//third_party:re2",
    ],
)
