// Ops that move blocks of an image's pixels to the batch or channel axis, and back.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/ops/array/rules.h"

namespace headrace {
namespace {

// The sizes of a block. There are none if their number is not known.
absl::StatusOr<PartialShape> BlockShape(ShapeContext& c) {
  if (const auto* size = c.node().FindAttr<int64_t>("block_size")) {
    TF_RETURN_IF_ERROR(c.CheckRank("input", 4));
    return PartialShape{*size, *size};
  }
  TF_RETURN_IF_ERROR(c.CheckRank("block_shape", 1));
  TF_ASSIGN_OR_RETURN(const PartialShape block, c.InputAsShape("block_shape"));
  for (const int64_t size : block.dims()) {
    if (size == 0) return errors::InvalidArgument("block_shape must be positive, but is ", block);
  }
  TF_RETURN_IF_ERROR(c.InputWithRankAtLeast("input", block.rank() + 1).status());
  return block;
}

absl::Status BatchBlocksShape(ShapeContext& c, bool to_batch) {
  TF_ASSIGN_OR_RETURN(const PartialShape block, BlockShape(c));
  if (!block.has_rank()) return absl::OkStatus();
  TF_ASSIGN_OR_RETURN(const std::optional<Dims> margins,
                      InputPairs(c, c.num_inputs() - 1, block.rank()));
  PartialShape input = c.Input("input");
  if (!input.has_rank()) {
    if (c.num_inputs() == 3) return absl::OkStatus();
    input = PartialShape::OfRank(4);
  }
  Dims dims = input.dims();
  TF_ASSIGN_OR_RETURN(const int64_t area, block.NumElements());
  TF_ASSIGN_OR_RETURN(dims[0], to_batch ? MultiplyDims(dims[0], area) : DivideDim(dims[0], area));
  for (int i = 0; i < block.rank(); ++i) {
    int64_t& size = dims[i + 1];
    if (!margins) {
      size = kUnknownDim;
      continue;
    }
    TF_ASSIGN_OR_RETURN(const int64_t margin, AddDims((*margins)[2 * i], (*margins)[2 * i + 1]));
    if (to_batch) {
      TF_ASSIGN_OR_RETURN(size, AddDims(size, margin));
      TF_ASSIGN_OR_RETURN(size, DivideDim(size, block.dim(i)));
      continue;
    }
    TF_ASSIGN_OR_RETURN(size, MultiplyDims(size, block.dim(i)));
    if (size == kUnknownDim) continue;
    if (margin > size) {
      return errors::InvalidArgument("crops[", i, "] removes ", margin, " of ", size, " elements");
    }
    size -= margin;
  }
  c.SetOutput("output", PartialShape(dims));
  return absl::OkStatus();
}
absl::Status SpaceToBatchShape(ShapeContext& c) { return BatchBlocksShape(c, true); }
absl::Status BatchToSpaceShape(ShapeContext& c) { return BatchBlocksShape(c, false); }

REGISTER_OP("SpaceToBatchND")
    .Input("input: T")
    .Input("block_shape: Tblock_shape")
    .Input("paddings: Tpaddings")
    .Output("output: T")
    .Attr("T: type")
    .Attr("Tblock_shape: {int32, int64} = int32")
    .Attr("Tpaddings: {int32, int64} = int32")
    .SetShapeFn(SpaceToBatchShape)
    .Doc("Pads the axes after the first, and makes a batch of each position within a block.");

REGISTER_OP("BatchToSpaceND")
    .Input("input: T")
    .Input("block_shape: Tblock_shape")
    .Input("crops: Tcrops")
    .Output("output: T")
    .Attr("T: type")
    .Attr("Tblock_shape: {int32, int64} = int32")
    .Attr("Tcrops: {int32, int64} = int32")
    .SetShapeFn(BatchToSpaceShape)
    .Doc("Undoes SpaceToBatchND, removing `crops` where that added `paddings`.");

REGISTER_OP("SpaceToBatch")
    .Input("input: T")
    .Input("paddings: Tpaddings")
    .Output("output: T")
    .Attr("T: type")
    .Attr("Tpaddings: {int32, int64} = int32")
    .Attr("block_size: int >= 2")
    .SetShapeFn(SpaceToBatchShape)
    .Doc("SpaceToBatchND for NHWC images and square blocks.");

REGISTER_OP("BatchToSpace")
    .Input("input: T")
    .Input("crops: Tidx")
    .Output("output: T")
    .Attr("T: type")
    .Attr("block_size: int >= 2")
    .Attr("Tidx: {int32, int64} = int32")
    .SetShapeFn(BatchToSpaceShape)
    .Doc("BatchToSpaceND for NHWC images and square blocks.");

absl::Status DepthBlocksShape(ShapeContext& c, bool to_depth) {
  const auto& format = c.attr<std::string>("data_format");
  if (format == "NCHW_VECT_C") return errors::Unimplemented("NCHW_VECT_C is not supported");
  TF_ASSIGN_OR_RETURN(const PartialShape input, c.InputWithRank("input", 4));
  const int64_t side = c.attr<int64_t>("block_size");
  TF_ASSIGN_OR_RETURN(const int64_t area, MultiplyDims(side, side));
  Dims dims = input.dims();
  for (int axis = 1; axis < 4; ++axis) {
    const bool is_depth = format[axis] == 'C';
    const auto scale = is_depth == to_depth ? MultiplyDims : DivideDim;
    TF_ASSIGN_OR_RETURN(dims[axis], scale(dims[axis], is_depth ? area : side));
  }
  c.SetOutput("output", PartialShape(dims));
  return absl::OkStatus();
}
void WithDepthBlocks(OpBuilder& op) {
  op.Input("input: T")
      .Output("output: T")
      .Attr("T: type")
      .Attr("block_size: int >= 2")
      .Attr("data_format: {'NHWC', 'NCHW', 'NCHW_VECT_C'} = 'NHWC'");
}
REGISTER_OP("SpaceToDepth")
    .With(WithDepthBlocks)
    .SetShapeFn([](ShapeContext& c) { return DepthBlocksShape(c, true); })
    .Doc("Makes one pixel of each square block, with channels ordered by row, column and channel.");
REGISTER_OP("DepthToSpace")
    .With(WithDepthBlocks)
    .SetShapeFn([](ShapeContext& c) { return DepthBlocksShape(c, false); })
    .Doc("Undoes SpaceToDepth.");

absl::Status ExtractImagePatchesShape(ShapeContext& c) {
  for (const char* name : {"ksizes", "strides", "rates"}) {
    const auto& list = c.attr<std::vector<int64_t>>(name);
    const auto fits = [](int64_t n) { return n > 0 && n <= std::numeric_limits<int32_t>::max(); };
    if (list.size() != 4 || list[0] != 1 || list[3] != 1 || !fits(list[1]) || !fits(list[2])) {
      return errors::InvalidArgument(name, " must be [1, rows, columns, 1] and positive, but is ",
                                     FormatDims(list));
    }
  }
  TF_ASSIGN_OR_RETURN(const PartialShape images, c.InputWithRank("images", 4));
  Dims dims = images.dims();
  for (const int axis : {1, 2}) {
    const int64_t taps = c.attr<std::vector<int64_t>>("ksizes")[axis];
    TF_ASSIGN_OR_RETURN(dims[3], MultiplyDims(dims[3], taps));
    if (dims[axis] == kUnknownDim) continue;
    const int64_t reach = (taps - 1) * c.attr<std::vector<int64_t>>("rates")[axis];
    const int64_t starts = dims[axis] - (c.attr<std::string>("padding") == "VALID" ? reach : 0);
    if (starts < 0) {
      return errors::InvalidArgument("Negative dimension size caused by subtracting ", reach + 1,
                                     " from ", dims[axis]);
    }
    const int64_t stride = c.attr<std::vector<int64_t>>("strides")[axis];
    dims[axis] = starts / stride + (starts % stride != 0);
  }
  c.SetOutput("patches", PartialShape(dims));
  return absl::OkStatus();
}
REGISTER_OP("ExtractImagePatches")
    .Input("images: T")
    .Output("patches: T")
    .Attr("ksizes: list(int) >= 4")
    .Attr("strides: list(int) >= 4")
    .Attr("rates: list(int) >= 4")
    .Attr("T: realnumbertype")
    .Attr("padding: {'SAME', 'VALID'}")
    .SetShapeFn(ExtractImagePatchesShape)
    .Doc("Lays out the pixels under each position of a sliding window along the channel axis.");

}  // namespace
}  // namespace headrace
