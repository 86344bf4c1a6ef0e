filegroup(name = "protos", srcs = glob(["*.proto"]), visibility=["//visibility:public"])
