load("//util:cc.bzl", "tf_cc_library", "tf_cc_test")
load("//util:layers.bzl", "this_layer_and_above")

package(default_visibility = this_layer_and_above())

tf_cc_library(
    name = "serialization",
    deps = [
        "//tensorflow/core/graph",
        "//tensorflow/core/util",
    ],
)

tf_cc_test(
    name = "serialization_test",
    deps = [
        ":serialization",
        "//tensorflow/core/ops:for_tests",
    ],
)
