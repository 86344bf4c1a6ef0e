// What the declarations of the dataset ops share.
#pragma once

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {

// Every output is a scalar, and so is every input of a fixed type, save those that list things.
absl::Status ScalarArgumentsShape(ShapeContext& c);

// The same inputs; the outputs are as the attribute `output_shapes` says.
absl::Status ElementShape(ShapeContext& c);

void ElementAttrs(OpBuilder& op);   // `output_types` and `output_shapes`.
void YieldsHandle(OpBuilder& op);   // The output `handle`, and its rule.
void YieldsDataset(OpBuilder& op);  // Both.

}  // namespace headrace
