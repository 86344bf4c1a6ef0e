load("//util:cc.bzl", "tf_cc_library", "tf_cc_test")
load("//util:layers.bzl", "this_layer_and_above")

package(default_visibility = this_layer_and_above())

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
