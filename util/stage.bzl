"""Lists the build outputs that are part of the Python package."""

def _staged_files(ctx):
    listing = ctx.actions.declare_file(ctx.label.name + ".txt")
    ctx.actions.write(listing, "".join([file.short_path + "\n" for file in ctx.files.srcs]))
    return [DefaultInfo(files = depset([listing] + ctx.files.srcs))]

staged_files = rule(
    _staged_files,
    doc = """Builds `srcs` and lists them in NAME.txt, for `tools/python` to copy into the checkout.

    A file goes to its path under bazel-bin, and the files of a tree artifact to the folder that
    holds the tree. What lies under `generated/tensorflow/` goes under `tensorflow/`.
    """,
    attrs = {"srcs": attr.label_list(allow_files = True)},
)
