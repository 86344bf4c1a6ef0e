load("//util:cc.bzl", "tf_cc_library", "tf_cc_test")
load("//util:layers.bzl", "this_layer_and_above")

package(default_visibility = this_layer_and_above())

tf_cc_library(
    name = "platform",
    linkopts = ["-pthread"],
)

tf_cc_test(
    name = "platform_test",
    deps = [":platform"],
)
