load("//util:cc.bzl", "tf_cc_library", "tf_cc_test")

package(default_testonly = True)

tf_cc_library(
    name = "targets",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "*_test.cc",
            "fuzzer.cc",
        ],
    ),
    linkstatic = True,
    deps = [
        "//tensorflow/c:c_api",
        "//tensorflow/core/common_runtime",
        "//tensorflow/core/distributed_runtime/rpc",
        "//tensorflow/core/kernels",
        "//tensorflow/core/lib/codecs",
        "//tensorflow/core/lib/io",
        "//tensorflow/core/util",
        "//tensorflow/core/util/checkpoint",
    ],
)

tf_cc_test(
    name = "targets_test",
    deps = [":targets"],
)

# Apart from the binary, so that the usual build compiles it too.
tf_cc_library(
    name = "entry_points",
    srcs = ["fuzzer.cc"],
    hdrs = [],
    linkstatic = True,
    deps = [":targets"],
)

# Only Clang links this; see tools/sanitize.
cc_binary(
    name = "fuzzer",
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [":entry_points"],
)
