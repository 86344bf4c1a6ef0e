#include "tensorflow/core/kernels/rows/rows.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "absl/strings/str_join.h"

namespace headrace {
namespace {

template <typename T, bool kSubtract>
void AddRow(std::byte* to, const std::byte* from, int64_t count) {
  T* __restrict out = reinterpret_cast<T*>(to);
  const T* __restrict in = reinterpret_cast<const T*>(from);
  const auto add = [&](int64_t i) { out[i] = T(kSubtract ? out[i] - in[i] : out[i] + in[i]); };
  int64_t i = 0;
  if constexpr (std::is_floating_point_v<T>) {
    constexpr int kBlock = 8;  // A loop of a fixed length is vectorised.
    for (; i + kBlock <= count; i += kBlock) {
#pragma GCC ivdep
      for (int j = 0; j < kBlock; ++j) add(i + j);
    }
  }
  for (; i < count; ++i) add(i);
}

template <typename T>
void AddNarrowRows(T* sums, absl::Span<const int64_t> rows, int64_t length, const T* terms,
                   double sign) {
  std::vector<int64_t> turns(rows.size());
  std::iota(turns.begin(), turns.end(), 0);
  std::stable_sort(turns.begin(), turns.end(),
                   [&](int64_t a, int64_t b) { return rows[a] < rows[b]; });
  std::vector<double> wide;
  for (auto turn = turns.begin(); turn != turns.end();) {
    const int64_t row = rows[*turn];
    T* const sum = sums + row * length;
    wide.resize(length);
    for (int64_t i = 0; i < length; ++i) wide[i] = static_cast<float>(sum[i]);
    for (; turn != turns.end() && rows[*turn] == row; ++turn) {
      const T* const term = terms + *turn * length;
      for (int64_t i = 0; i < length; ++i) wide[i] += sign * static_cast<float>(term[i]);
    }
    for (int64_t i = 0; i < length; ++i) sum[i] = T(static_cast<float>(wide[i]));
  }
}

// "[1,0]" for a position within `shape`, or nothing for a scalar.
std::string Subscript(const Shape& shape, int64_t position) {
  Dims coordinates = shape.dims();
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    coordinates[axis] = position % shape.dim(axis);
    position /= shape.dim(axis);
  }
  return coordinates.empty() ? "" : FormatDims(coordinates);
}

}  // namespace

absl::StatusOr<RowAdder> FindRowAdder(DataType dtype, bool subtract) {
  RowAdder adder = nullptr;
  TF_RETURN_IF_ERROR(Dispatch(kNumberTypes + TypeList<bool>(), dtype, [&](auto zero) {
    adder = subtract ? AddRow<decltype(zero), true> : AddRow<decltype(zero), false>;
    return absl::OkStatus();
  }));
  return adder;
}

absl::Status AddRows(Tensor& sums, absl::Span<const int64_t> rows, int64_t length,
                     const Tensor& terms, bool subtract) {
  if (IsNarrowFloat(sums.dtype())) {
    return Dispatch(TypeList<Half, BFloat16>(), sums.dtype(), [&](auto zero) {
      using T = decltype(zero);
      AddNarrowRows(sums.mutable_data<T>(), rows, length, terms.data<T>(), subtract ? -1 : 1);
      return absl::OkStatus();
    });
  }
  TF_ASSIGN_OR_RETURN(const RowAdder add, FindRowAdder(sums.dtype(), subtract));
  const int64_t bytes = length * sums.element_size();
  for (size_t i = 0; i < rows.size(); ++i) {
    add(sums.mutable_bytes() + rows[i] * bytes, terms.bytes() + i * bytes, length);
  }
  return absl::OkStatus();
}

absl::StatusOr<Dims> CheckedIndices(std::string_view name, const Tensor& indices, int64_t limit) {
  Dims values = indices.ToInts();
  const auto bad = std::find_if(values.begin(), values.end(), [&](int64_t index) {
    return static_cast<uint64_t>(index) >= static_cast<uint64_t>(limit);
  });
  if (bad == values.end()) return values;
  return errors::InvalidArgument(name, Subscript(indices.shape(), bad - values.begin()), " = ",
                                 *bad, " is not in [0, ", limit, ")");
}

absl::StatusOr<Dims> CheckedAddresses(const Tensor& indices, int64_t count, int depth,
                                      const Shape& shape, std::string_view shape_name) {
  Dims addresses(count);
  const int64_t* const limits = shape.dims().data();
  for (int64_t i = 0; i < count; ++i) {
    int64_t address = 0;
    for (int axis = 0; axis < depth; ++axis) {
      const int64_t index = indices.IntAt(i * depth + axis);
      if (index < 0 || index >= limits[axis]) {
        const Dims tuple = indices.View(i * depth, {depth}).ToInts();
        const bool is_batch = indices.rank() > 1;
        return errors::InvalidArgument(
            "indices",
            Subscript(is_batch ? indices.shape().Slice(0, indices.rank() - 1) : Shape({count}), i),
            " = [", absl::StrJoin(tuple, ", "), "] does not index into ", shape_name, " ", shape,
            ": it is out of bounds");
      }
      address = address * limits[axis] + index;
    }
    addresses[i] = address;
  }
  return addresses;
}

absl::Status SetIntOutput(KernelContext& ctx, int index, const Shape& shape,
                          absl::Span<const int64_t> values) {
  TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(index, shape));
  if (output->dtype() == DataType::kInt64) {
    std::copy(values.begin(), values.end(), output->mutable_data<int64_t>());
    return absl::OkStatus();
  }
  int32_t* out = output->mutable_data<int32_t>();
  for (const int64_t value : values) {
    *out = static_cast<int32_t>(value);
    if (*out++ != value) return errors::InvalidArgument(value, " does not fit an int32; use int64");
  }
  return absl::OkStatus();
}

}  // namespace headrace
