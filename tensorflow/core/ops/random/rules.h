// Parts of declarations and shape rules that random ops share.
#pragma once

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace::random_rules {

// The two seeds pick a stream, which each run continues. If both are zero, chance picks it.
inline void Seeded(OpBuilder& op) {
  op.Attr("seed: int = 0").Attr("seed2: int = 0").SetIsStateful();
}

inline absl::Status RandomShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.CheckRank("shape", 1));
  TF_ASSIGN_OR_RETURN(const PartialShape shape, c.InputAsShape("shape"));
  c.SetOutput(0, shape);
  return absl::OkStatus();
}

inline absl::Status RandomIntShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.CheckRank("minval", 0));
  TF_RETURN_IF_ERROR(c.CheckRank("maxval", 0));
  return RandomShape(c);
}

inline absl::Status MultinomialShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape logits, c.InputWithRank("logits", 2));
  TF_ASSIGN_OR_RETURN(const std::optional<int64_t> samples, c.InputInt("num_samples"));
  if (samples && *samples < 0) {
    return errors::InvalidArgument("num_samples should be nonnegative, got ", *samples);
  }
  if (logits.dim(1) == 0) return errors::InvalidArgument("num_classes should be positive, got 0");
  c.SetOutput(0, {logits.dim(0), samples.value_or(kUnknownDim)});
  return absl::OkStatus();
}

}  // namespace headrace::random_rules
