load("//util:stage.bzl", "staged_files")

# What `tools/python` copies beside the Python sources. .gitignore must cover each file.
staged_files(
    name = "generated",
    srcs = [
        "//tensorflow/core/protobuf:protos_python",
        "//tensorflow/python:api_index",
    ],
)
