load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core:__subpackages__"])

tf_cc_library(name = "hash")
