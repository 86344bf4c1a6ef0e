workspace(name = "headrace")

load("//third_party/conda:repository.bzl", "conda_repository")

conda_repository(name = "conda")

local_repository(
    name = "rules_cc",
    path = "third_party/rules_cc",
)
