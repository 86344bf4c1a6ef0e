load("//util:cc.bzl", "tf_cc_library", "tf_cc_test")

package(default_visibility = [
    "//tensorflow/c:__subpackages__",
    "//tensorflow/core:__subpackages__",
])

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
        "//tensorflow/core/ops",
    ],
)
