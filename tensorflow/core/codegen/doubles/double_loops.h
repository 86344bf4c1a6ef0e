// Vector loops for the elementary functions of double.
#pragma once

#include <cstdint>
#include <string_view>

namespace headrace {

// A unary Loop, as loops.h describes it.
using DoubleLoop = const char* (*)(const void* x, const void* unused, void* out, int64_t n);

// The loop for this processor's widest vectors, or null if the primitive has none.
DoubleLoop FindDoubleLoop(std::string_view primitive);

}  // namespace headrace
