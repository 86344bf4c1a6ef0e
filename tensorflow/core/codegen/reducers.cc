#include "tensorflow/core/codegen/reducers.h"

#include <functional>

#include "tensorflow/core/codegen/conversion.h"
#include "tensorflow/core/codegen/scalar_math.h"

namespace headrace {
namespace {

struct TakeLarger {
  template <typename T>
  T operator()(T x, T y) const {
    return std::max(x, y);
  }
};
struct TakeSmaller {
  template <typename T>
  T operator()(T x, T y) const {
    return std::min(x, y);
  }
};

template <typename T, typename Combine>
void PlainRows(const void* data, int64_t rows, int64_t columns, void* out) {
  const T* x = static_cast<const T*>(data);
  for (int64_t row = 0; row < rows; ++row, x += columns) {
    T total = x[0];
    for (int64_t i = 1; i < columns; ++i) total = Combine()(total, x[i]);
    static_cast<T*>(out)[row] = total;
  }
}

template <typename T, typename Combine>
void PlainColumns(const void* data, int64_t rows, int64_t columns, int64_t stride, void* out) {
  const T* x = static_cast<const T*>(data);
  T* __restrict totals = static_cast<T*>(out);
  std::copy_n(x, columns, totals);
  for (int64_t row = 1; row < rows; ++row) {
    for (int64_t i = 0; i < columns; ++i) totals[i] = Combine()(totals[i], x[row * stride + i]);
  }
}

template <typename T, typename Combine>
constexpr ReductionLoops kPlainLoops = {PlainRows<T, Combine>, PlainColumns<T, Combine>};

template <typename T>
ReductionLoops PlainReductionLoops(Reduction reduction) {
  if (reduction == Reduction::kSum) return kPlainLoops<T, std::plus<>>;
  if (reduction == Reduction::kProduct) return kPlainLoops<T, std::multiplies<>>;
  if constexpr (std::is_integral_v<T>) {
    if (reduction == Reduction::kMax) return kPlainLoops<T, TakeLarger>;
    if (reduction == Reduction::kMin) return kPlainLoops<T, TakeSmaller>;
  }
  return {};
}

ReductionLoops ReductionLoopsOrNull(Reduction reduction, DataType type) {
  switch (type) {
    case DataType::kFloat:
    case DataType::kDouble:
      return VectorReductionLoops(reduction, type == DataType::kDouble);
    case DataType::kInt32:
      return PlainReductionLoops<int32_t>(reduction);
    case DataType::kInt64:
      return PlainReductionLoops<int64_t>(reduction);
    case DataType::kUint64:
      return PlainReductionLoops<uint64_t>(reduction);
    case DataType::kComplex128:
      return PlainReductionLoops<complex128>(reduction);
    case DataType::kBool:
      if (reduction == Reduction::kAll) return kPlainLoops<uint8_t, std::bit_and<>>;
      if (reduction == Reduction::kAny) return kPlainLoops<uint8_t, std::bit_or<>>;
      return {};
    default:
      return {};
  }
}

}  // namespace

DataType AccumulatorType(DataType type) {
  const bool is_common = type == DataType::kFloat || type == DataType::kInt32;
  return is_common || WiderType(type) == DataType::kInvalid ? type : WiderType(type);
}

absl::StatusOr<ReductionLoops> FindReductionLoops(Reduction reduction, DataType type) {
  const ReductionLoops loops = ReductionLoopsOrNull(reduction, type);
  if (loops.rows == nullptr) {
    return errors::Unimplemented("This reduction is not defined for the type ", type);
  }
  return loops;
}

}  // namespace headrace
