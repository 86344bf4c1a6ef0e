// The one-dimensional loops that drivers call. Depends on little, since Highway reads it per
// target.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace headrace {

// out[i] = f(x[i], y[i]) for i in [0, n). A unary loop ignores y, and `out` may be an operand.
// Returns null, or why some element has no result.
using Loop = const char* (*)(const void* x, const void* y, void* out, int64_t n);

// Which operand of a binary loop, if any, is one element that stands for all.
enum Form { kContiguous, kScalarX, kScalarY };
using Loops = std::array<Loop, 3>;  // By Form.

enum class Reduction { kSum, kProduct, kMax, kMin, kAll, kAny };

// Reduces a matrix that is not empty, adding in sequence: long sums must be cut into blocks.
struct ReductionLoops {
  // Each of `rows` adjacent rows to one element of `out`.
  void (*rows)(const void* x, int64_t rows, int64_t columns, void* out) = nullptr;
  // Each column to one element of `out`. Rows start `stride` elements apart.
  void (*columns)(const void* x, int64_t rows, int64_t columns, int64_t stride,
                  void* out) = nullptr;
};

// Selu(x) is kSeluScale * x above zero, and tends to -kSeluFloor below.
inline constexpr double kSeluScale = 1.0507009873554805;
inline constexpr double kSeluFloor = 1.7580993408473768;

// The loops for this processor's widest vectors. Null where there are none.
Loops VectorLoops(std::string_view primitive);  // For float.
ReductionLoops VectorReductionLoops(Reduction reduction, bool is_double);
Loop VectorHalfConverter(bool to_half);  // From or to float.

}  // namespace headrace
