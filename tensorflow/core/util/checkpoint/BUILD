load("//util:cc.bzl", "tf_cc_library")
load("//util:layers.bzl", "this_layer_and_above")

package(default_visibility = this_layer_and_above())

# Apart, so that shape rules need no protobuf.
tf_cc_library(
    name = "slices",
    srcs = ["slices.cc"],
    hdrs = ["slices.h"],
    deps = ["//tensorflow/core/framework"],
)

tf_cc_library(
    name = "checkpoint",
    srcs = glob(
        ["*.cc"],
        exclude = ["slices.cc"],
    ),
    deps = [
        ":slices",
        "//tensorflow/core/lib/io",
        "//tensorflow/core/platform",
        "//tensorflow/core/protobuf:protos",
        "//tensorflow/core/util",
        "//third_party:snappy",
    ],
)
