load("//util:cc.bzl", "tf_cc_library", "tf_cc_test")

package(default_visibility = [
    "//tensorflow/c:__subpackages__",
    "//tensorflow/core:__subpackages__",
])

# Its headers include no protobuf, so its users do not pay for parsing that.
tf_cc_library(
    name = "util",
    deps = [
        "//tensorflow/core/framework",
        "//tensorflow/core/protobuf:protos",
        "//tensorflow/core/public",
    ],
)

tf_cc_test(
    name = "util_test",
    deps = [":util"],
)

exports_files(glob(["*.proto"]))
