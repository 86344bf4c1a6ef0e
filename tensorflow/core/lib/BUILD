load("//util:cc.bzl", "tf_cc_library", "tf_cc_test")

package(default_visibility = ["//tensorflow:__subpackages__"])

tf_cc_library(name = "lib")

tf_cc_test(
    name = "lib_test",
    deps = [":lib"],
)

filegroup(
    name = "protos",
    srcs = glob(["**/*.proto"]),
)
