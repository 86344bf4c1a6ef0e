load("//util:cc.bzl", "tf_cc_library", "tf_cc_test")

package(default_visibility = ["//tensorflow:__subpackages__"])

tf_cc_library(
    name = "platform",
    linkopts = ["-pthread"],
)

tf_cc_test(
    name = "platform_test",
    deps = [":platform"],
)
