// The inner loops of SparseTensorDenseMatMul. Depends on little, since Highway reads it per target.
#pragma once

#include <cstdint>

namespace headrace {

// out = a * b. Row r of `a` is values[i] in columns[i], for i in [starts[r], starts[r + 1]).
template <typename T>
struct SparseProduct {
  const int64_t* starts;
  const int64_t* columns;
  const T* values;
  const T* b;
  T* out;
  int64_t width;  // Of `b` and `out`.
};

// Sets the rows [begin, end) of `out`.
void MultiplySparseRows(const SparseProduct<float>& product, int64_t begin, int64_t end);
void MultiplySparseRows(const SparseProduct<double>& product, int64_t begin, int64_t end);

}  // namespace headrace
