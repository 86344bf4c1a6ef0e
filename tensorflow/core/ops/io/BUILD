load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = [
    "//tensorflow/core/kernels:__subpackages__",
    "//tensorflow/core/ops:__subpackages__",
])

tf_cc_library(
    name = "io",
    deps = [
        "//tensorflow/core/framework",
        "//tensorflow/core/ops/data_flow",
        "//tensorflow/core/util/checkpoint:slices",
    ],
)
