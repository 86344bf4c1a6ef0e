load("//util:cc.bzl", "tf_cc_library", "tf_cc_test")

package(default_visibility = [
    "//tensorflow:__pkg__",
    "//tensorflow/c:__subpackages__",
    "//tensorflow/core/distributed_runtime:__subpackages__",
    "//tensorflow/tools/fuzz/parsers:__pkg__",
])

tf_cc_library(
    name = "common_runtime",
    hdrs = glob(
        ["*.h"],
        exclude = ["test_graph.h"],
    ),
    units = 3,
    deps = [
        "//tensorflow/compiler/graph",
        "//tensorflow/compiler/region",
        "//tensorflow/core/common_runtime/gpu",
        "//tensorflow/core/debug",
        "//tensorflow/core/framework",
        "//tensorflow/core/framework/calls",
        "//tensorflow/core/framework/transfers",
        "//tensorflow/core/graph",
        "//tensorflow/core/lib/hash",
        "//tensorflow/core/profiler",
        "//tensorflow/core/public",
        "//tensorflow/stream_executor/host",
    ],
)

cc_library(
    name = "test_graph",
    testonly = True,
    hdrs = ["test_graph.h"],
    deps = [":common_runtime"],
)

tf_cc_test(
    name = "common_runtime_test",
    deps = [
        ":test_graph",
        "//tensorflow/core/kernels",
    ],
)
