load("//util:cc.bzl", "tf_cc_library", "tf_cc_test")
load("//util:layers.bzl", "this_layer_and_above")

package(default_visibility = this_layer_and_above())

tf_cc_library(name = "lib")

tf_cc_test(
    name = "lib_test",
    deps = [":lib"],
)

filegroup(
    name = "protos",
    srcs = glob(["**/*.proto"]),
)
