load("//util:cc.bzl", "tf_cc_library", "tf_cc_test")
load("//util:layers.bzl", "this_layer_and_above")

package(default_visibility = this_layer_and_above())

# Depends on neither protobuf nor Eigen, so no kernel pays for parsing them.
tf_cc_library(
    name = "framework",
    units = 2,
    deps = [
        "//tensorflow/core/lib",
        "//tensorflow/core/platform",
    ],
)

tf_cc_test(
    name = "framework_test",
    deps = [":framework"],
)

FRONT_END_PROTOS = [
    "api_def.proto",
    "kernel_def.proto",
]

filegroup(
    name = "front_end_protos",
    srcs = FRONT_END_PROTOS,
    visibility = ["//tensorflow/core/protobuf:__pkg__"],
)

filegroup(
    name = "protos",
    srcs = glob(
        ["*.proto"],
        exclude = FRONT_END_PROTOS,
    ),
    visibility = ["//tensorflow/core/protobuf:__pkg__"],
)
