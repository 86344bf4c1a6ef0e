// Parts of declarations and shape rules that the ops of this folder share.
#pragma once

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace::nn_rules {

inline void FloatT(OpBuilder& op) { op.Attr("T: {half, bfloat16, float, double}"); }
inline void SameOrValid(OpBuilder& op) { op.Attr("padding: {'SAME', 'VALID'}"); }
inline void ImageFormat(OpBuilder& op) { op.Attr("data_format: {'NHWC', 'NCHW'} = 'NHWC'"); }
inline void VolumeFormat(OpBuilder& op) { op.Attr("data_format: {'NDHWC', 'NCDHW'} = 'NDHWC'"); }

// Fails unless the input at that position can have the shape that the other inputs call for.
inline absl::Status ExpectShape(const ShapeContext& c, int input, const PartialShape& expected) {
  const absl::Status status = Merge(c.Input(input), expected).status();
  if (status.ok()) return status;
  return errors::Append(status, ": ", c.node().InputName(input), " has shape ", c.Input(input),
                        ", where the other inputs call for ", expected);
}

// The shape that an input's value describes, which must have that rank.
inline absl::StatusOr<PartialShape> SizesWithRank(ShapeContext& c, int input, int rank) {
  TF_RETURN_IF_ERROR(c.CheckRank(input, 1));
  TF_ASSIGN_OR_RETURN(const PartialShape shape, c.InputAsShape(input));
  if (!shape.has_rank()) return PartialShape::OfRank(rank);
  if (shape.rank() == rank) return shape;
  return errors::InvalidArgument("Shape must be rank ", rank, " but is rank ", shape.rank(), ": ",
                                 c.node().InputName(input), " is ", shape);
}

}  // namespace headrace::nn_rules
