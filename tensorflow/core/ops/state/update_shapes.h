// Shape rules for updates, which serve ref variables and resource variables alike.
#pragma once

#include "tensorflow/core/framework/shape_context.h"

namespace headrace {

// The shape of the variable that an input refers to, by ref or by handle. Fails if a handle's
// variable has another type than the op's attribute "T" or "dtype".
absl::StatusOr<PartialShape> VariableShape(ShapeContext& c, int input);

// Checks that `rows` has shape `indices.shape + variable.shape[1:]`.
absl::Status CheckRowsShape(const PartialShape& variable, const PartialShape& indices,
                            const PartialShape& rows);

// The shape of the slices of `variable` that `indices` picks, its last axis holding coordinates.
absl::StatusOr<PartialShape> NdSlicesShape(const PartialShape& variable,
                                           const PartialShape& indices);

// Input 0 is the variable. If there is an output, it is the same variable.
absl::Status DenseUpdateShape(ShapeContext& c);  // (variable, value)
absl::Status ScatterShape(ShapeContext& c);      // (variable, indices, updates)
absl::Status CountUpToShape(ShapeContext& c);    // (variable)

}  // namespace headrace
