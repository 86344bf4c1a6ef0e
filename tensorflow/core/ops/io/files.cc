// Ops on whole files and on checkpoints.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"
#include "tensorflow/core/util/checkpoint/slices.h"

namespace headrace {
namespace {

absl::Status ScalarsFromScalars(ShapeContext& c) {
  for (int i = 0; i < c.num_inputs(); ++i) TF_RETURN_IF_ERROR(c.CheckRank(i, 0));
  return ScalarShape(c);
}
REGISTER_OP("ReadFile")
    .Input("filename: string")
    .Output("contents: string")
    .SetShapeFn(ScalarsFromScalars)
    .Doc("Yields the bytes of a file.");
REGISTER_OP("WriteFile")
    .Input("filename: string")
    .Input("contents: string")
    .SetShapeFn(ScalarsFromScalars)
    .Doc("Writes a file, and makes its folder if need be.");
REGISTER_OP("ShardedFilename")
    .Input("basename: string")
    .Input("shard: int32")
    .Input("num_shards: int32")
    .Output("filename: string")
    .SetShapeFn(ScalarsFromScalars)
    .Doc("Yields a name such as `basename-00002-of-00005`.");
REGISTER_OP("ShardedFilespec")
    .Input("basename: string")
    .Input("num_shards: int32")
    .Output("filename: string")
    .SetShapeFn(ScalarsFromScalars)
    .Doc("Yields the pattern that matches the names of all shards.");

absl::Status MatchingFilesShape(ShapeContext& c) {
  c.SetOutput("filenames", PartialShape::OfRank(1));
  return c.InputWithRankAtMost("pattern", 1).status();
}
REGISTER_OP("MatchingFiles")
    .Input("pattern: string")
    .Output("filenames: string")
    .SetShapeFn(MatchingFilesShape)
    .Doc("Yields the sorted paths that match a pattern, or any of a vector of them.");

// The inputs start with a path, and `lists` vectors with an element for each of `count` tensors.
absl::Status CheckPathAndLists(ShapeContext& c, int lists, int count) {
  TF_RETURN_IF_ERROR(c.CheckRank(0, 0));
  for (int i = 1; i <= lists; ++i) {
    if (!c.Input(i).IsCompatibleWith({count})) {
      return errors::InvalidArgument("Input ", i, " must be a vector with an element for each of ",
                                     count, " tensors, but has shape ", c.Input(i));
    }
  }
  return absl::OkStatus();
}

template <int kLists>
absl::Status SaveShape(ShapeContext& c) {
  return CheckPathAndLists(c, kLists, c.num_inputs() - kLists - 1);
}
REGISTER_OP("SaveV2")
    .Input("prefix: string")
    .Input("tensor_names: string")
    .Input("shape_and_slices: string")
    .Input("tensors: dtypes")
    .Attr("dtypes: list(type) >= 1")
    .SetIsStateful()
    .SetShapeFn(SaveShape<2>)
    .Doc(R"(Writes a V2 checkpoint.
shape_and_slices: For each tensor "", or where it lies in a larger one: "5 2 3,2:-" is rows 3 and
  4 of a 5 x 2 matrix.)");
REGISTER_OP("SaveSlices")
    .Input("filename: string")
    .Input("tensor_names: string")
    .Input("shapes_and_slices: string")
    .Input("data: T")
    .Attr("T: list(type) >= 1")
    .SetIsStateful()
    .SetShapeFn(SaveShape<2>)
    .Doc("Like SaveV2, but writes a V1 checkpoint.");
REGISTER_OP("Save")
    .Input("filename: string")
    .Input("tensor_names: string")
    .Input("data: T")
    .Attr("T: list(type) >= 1")
    .SetIsStateful()
    .SetShapeFn(SaveShape<1>)
    .Doc("Writes whole tensors to a V1 checkpoint.");

absl::Status SetShapesOfSlices(ShapeContext& c) {
  const Tensor* specs = c.InputValue(2);
  if (specs == nullptr || specs->num_elements() != c.num_outputs()) return absl::OkStatus();
  for (int i = 0; i < c.num_outputs(); ++i) {
    TF_ASSIGN_OR_RETURN(const auto spec, checkpoint::ParseSliceSpec(specs->data<std::string>()[i]));
    if (spec.has_value()) c.SetOutput(i, spec->box.shape);
  }
  return absl::OkStatus();
}

absl::Status RestoreV2Shape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(CheckPathAndLists(c, 2, c.num_outputs()));
  return SetShapesOfSlices(c);
}
REGISTER_OP("RestoreV2")
    .Input("prefix: string")
    .Input("tensor_names: string")
    .Input("shape_and_slices: string")
    .Output("tensors: dtypes")
    .Attr("dtypes: list(type) >= 1")
    .SetIsStateful()
    .SetShapeFn(RestoreV2Shape)
    .Doc(R"(Reads tensors, or any slices of them, from a checkpoint of either version.
prefix: Of a V2 checkpoint; or a V1 checkpoint's file, or a pattern for its shards.)");

absl::Status RestoreOneShape(ShapeContext& c) {
  for (int i = 0; i < c.num_inputs(); ++i) TF_RETURN_IF_ERROR(c.CheckRank(i, 0));
  return c.num_inputs() > 2 ? SetShapesOfSlices(c) : absl::OkStatus();
}
REGISTER_OP("Restore")
    .Input("file_pattern: string")
    .Input("tensor_name: string")
    .Output("tensor: dt")
    .Attr("dt: type")
    .Attr("preferred_shard: int = -1")
    .SetIsStateful()
    .SetShapeFn(RestoreOneShape)
    .Doc(R"(Like RestoreV2, for one whole tensor.
preferred_shard: A hint, which is not needed.)");
REGISTER_OP("RestoreSlice")
    .Input("file_pattern: string")
    .Input("tensor_name: string")
    .Input("shape_and_slice: string")
    .Output("tensor: dt")
    .Attr("dt: type")
    .Attr("preferred_shard: int = -1")
    .SetIsStateful()
    .SetShapeFn(RestoreOneShape)
    .Doc(R"(Like Restore, for a slice.
preferred_shard: A hint, which is not needed.)");

absl::Status MergeCheckpointsShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.CheckRank("checkpoint_prefixes", 1));
  return c.CheckRank("destination_prefix", 0);
}
REGISTER_OP("MergeV2Checkpoints")
    .Input("checkpoint_prefixes: string")
    .Input("destination_prefix: string")
    .Attr("delete_old_dirs: bool = true")
    .SetIsStateful()
    .SetShapeFn(MergeCheckpointsShape)
    .Doc(R"(Makes one V2 checkpoint of several, by moving their files.
delete_old_dirs: Whether to remove the folders that this leaves empty.)");

}  // namespace
}  // namespace headrace
