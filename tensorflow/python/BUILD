package(default_visibility = ["//tensorflow:__pkg__"])

# A glob stops at a BUILD file, so no folder below this one that has Python sources may have one.
genrule(
    name = "api_index",
    srcs = glob(
        ["**/*.py"],
        exclude = [
            "**/*_pb2.py",
            "**/*_test.py",
            "ops/gen_*_ops.py",
            "pywrap_tensorflow.py",
            "util/api_index.py",
        ],
    ),
    outs = ["util/api_index.py"],
    cmd = "$(execpath //third_party:python) $(execpath //util:generate_api_index.py) $@ $(SRCS)",
    tools = [
        "//third_party:python",
        "//util:generate_api_index.py",
    ],
)
