load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = [
    "//tensorflow/c:__subpackages__",
    "//tensorflow/core:__subpackages__",
])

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
