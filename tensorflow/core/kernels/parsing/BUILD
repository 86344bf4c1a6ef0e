load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

tf_cc_library(
    name = "parsing",
    deps = [
        "//tensorflow/core/framework",
        "//tensorflow/core/lib/io",
        "//tensorflow/core/ops/parsing",
        "//tensorflow/core/protobuf:protos",
        "//tensorflow/core/util",
        "//tensorflow/core/util/csv",
        "//third_party:z",
    ],
)
