load("//util:cc.bzl", "tf_cc_library")
load("//util:layers.bzl", "this_layer_and_above")

package(default_visibility = this_layer_and_above())

tf_cc_library(
    name = "calls",
    deps = ["//tensorflow/core/framework"],
)
