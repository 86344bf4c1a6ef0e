load("//util:cc.bzl", "tf_cc_library", "tf_cc_test")

package(default_visibility = ["//tensorflow:__subpackages__"])

exports_files(["exports.lds"])

filegroup(
    name = "header_files",
    srcs = glob([
        "c_api*.h",
        "tf_*.h",
    ]) + [
        "kernels.h",
        "ops.h",
    ],
)

# What a front end compiles against. It links //tensorflow:libtensorflow.so.
cc_library(
    name = "headers",
    hdrs = [":header_files"],
)

tf_cc_library(
    name = "c_api",
    hdrs = [
        "internal.h",
        "sessions.h",
    ],
    visibility = [
        "//tensorflow:__pkg__",
        "//tensorflow/c:__subpackages__",
        "//tensorflow/tools/fuzz/parsers:__pkg__",
    ],
    deps = [
        ":headers",
        "//tensorflow/core/codegen/lanes",
        "//tensorflow/core/common_runtime",
        "//tensorflow/core/distributed_runtime",
        "//tensorflow/core/graph/gradients",
        "//tensorflow/core/graph/legacy",
        "//tensorflow/core/graph/serialization",
        "//tensorflow/core/kernels/logging",
        "//tensorflow/core/kernels/script",
        "//tensorflow/core/lib/io",
        "//tensorflow/core/util",
        "//tensorflow/core/util/checkpoint",
        "//tensorflow/core/util/front_end",
    ],
)

cc_library(
    name = "c99_test_program",
    testonly = True,
    srcs = ["c99_test_program.c"],
    copts = [
        "-std=c99",
        "-pedantic-errors",
    ],
    linkstatic = True,
    visibility = ["//visibility:private"],
    deps = ["//tensorflow:libtensorflow"],
)

cc_library(
    name = "test_client",
    testonly = True,
    hdrs = ["test_client.h"],
    visibility = ["//visibility:private"],
)

tf_cc_test(
    name = "c_api_test",
    deps = [
        ":c99_test_program",
        ":test_client",
    ],
)
