load("//util:cc.bzl", "tf_cc_library", "tf_cc_test")

package(default_visibility = [
    "//tensorflow/core/distributed_runtime:__subpackages__",
    "//tensorflow/tools/fuzz/parsers:__pkg__",
])

# On gRPC's C core, whose headers cost a tenth of those of its C++ API.
tf_cc_library(
    name = "rpc",
    deps = [
        "//tensorflow/core/platform/files",
        "//tensorflow/core/util",
        "//third_party:grpc",
    ],
)

tf_cc_test(
    name = "rpc_test",
    deps = [
        ":rpc",
        "//tensorflow/core/protobuf:distributed",
    ],
)
