load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = [
    "//tensorflow:__pkg__",
    "//tensorflow/c:__subpackages__",
    "//tensorflow/core/common_runtime:__subpackages__",
    "//tensorflow/core/kernels:__subpackages__",
])

# Every op's declaration. A family is a folder, or a file named FAMILY_ops.cc.
tf_cc_library(
    name = "ops",
    deps = [
        "//tensorflow/core/framework",
        "//tensorflow/core/ops/array",
        "//tensorflow/core/ops/data_flow",
        "//tensorflow/core/ops/dataset",
        "//tensorflow/core/ops/functional",
        "//tensorflow/core/ops/image",
        "//tensorflow/core/ops/io",
        "//tensorflow/core/ops/logging",
        "//tensorflow/core/ops/math",
        "//tensorflow/core/ops/nn",
        "//tensorflow/core/ops/parsing",
        "//tensorflow/core/ops/random",
        "//tensorflow/core/ops/resource_variable",
        "//tensorflow/core/ops/sparse",
        "//tensorflow/core/ops/state",
        "//tensorflow/core/ops/string",
        "//tensorflow/core/ops/training",
    ],
)

# The tests of a lower layer need real ops too.
cc_library(
    name = "for_tests",
    testonly = True,
    visibility = ["//tensorflow/core/graph:__subpackages__"],
    deps = [":ops"],
)
