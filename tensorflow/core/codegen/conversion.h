// Loops that change the type of elements.
#pragma once

#include "tensorflow/core/codegen/loops.h"
#include "tensorflow/core/framework/types.h"

namespace headrace {

// A unary loop that converts as C++ does, dropping any imaginary part. Null unless both types are
// numbers or bool.
Loop FindConverter(DataType from, DataType to);

// The next type that holds every value of `type`; kInvalid if there is none.
DataType WiderType(DataType type);

// The integer type in which a quantised type is stored; any other type is unchanged.
DataType StorageType(DataType type);

}  // namespace headrace
