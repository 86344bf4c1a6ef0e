// Kernels that find elements by value.

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/rows/rows.h"

namespace headrace {
namespace {

absl::Status Where(KernelContext& ctx) {
  const Tensor& input = ctx.input(0);
  TF_ASSIGN_OR_RETURN(Tensor scratch, ctx.AllocateTemp(DataType::kInt64, {input.num_elements()}));
  int64_t* const found = scratch.mutable_data<int64_t>();
  int64_t count = 0;
  TF_RETURN_IF_ERROR(Dispatch(kNumberTypes + TypeList<bool>(), input.dtype(), [&](auto zero) {
    const auto* values = input.data<decltype(zero)>();
    int64_t n = 0;
    for (int64_t i = 0, size = input.num_elements(); i < size; ++i) {
      found[n] = i;  // Without a branch, which a random mask would mispredict.
      n += values[i] != zero;
    }
    count = n;
    return absl::OkStatus();
  }));

  const int rank = input.rank();
  TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(0, {count, rank}));
  if (rank == 0) return absl::OkStatus();
  ctx.ParallelFor(count, rank * 32, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      int64_t* const coordinates = output->mutable_data<int64_t>() + i * rank;
      int64_t rest = found[i];
      for (int axis = rank - 1; axis > 0; --axis) {
        const int64_t size = input.dim(axis);
        coordinates[axis] = rest % size;
        rest /= size;
      }
      coordinates[0] = rest;
    }
  });
  return absl::OkStatus();
}
REGISTER_KERNEL("Where", kCpu, Where);

// Numbers values from 0, in the order in which they first appear. No NaN equals another.
class ValueNumbering {
 public:
  int64_t count() const { return count_; }

  // The number of each element. Strings must outlive this object.
  absl::StatusOr<Dims> Number(const Tensor& values) {
    if (values.dtype() == DataType::kString) {
      Dims numbers;
      for (const std::string& text : values.flat<std::string>()) {
        numbers.push_back(Find(by_text_, std::string_view(text)));
      }
      return numbers;
    }
    Dims keys(values.num_elements());
    TF_RETURN_IF_ERROR(Dispatch(kRealTypes + TypeList<bool>(), values.dtype(), [&](auto zero) {
      const auto* first = values.data<decltype(zero)>();
      std::transform(first, first + keys.size(), keys.begin(), [&](auto x) { return KeyOf(x); });
      return absl::OkStatus();
    }));
    for (int64_t& key : keys) key = Find(by_key_, key);
    return keys;
  }

 private:
  template <typename T>
  int64_t KeyOf(T value) {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<int64_t>(value);
    } else {
      return std::isnan(value + 0.0) ? next_nan_++
                                     : absl::bit_cast<int64_t>(value + 0.0);  // No -0.
    }
  }

  template <typename Key>
  int64_t Find(absl::flat_hash_map<Key, int64_t>& numbers, Key key) {
    const auto [entry, is_new] = numbers.try_emplace(key, count_);
    count_ += is_new;
    return entry->second;
  }

  absl::flat_hash_map<int64_t, int64_t> by_key_;
  absl::flat_hash_map<std::string_view, int64_t> by_text_;
  int64_t count_ = 0;
  int64_t next_nan_ = 0x7ff8'0000'0000'0000;  // The bits of one NaN after another.
};

// Sets output 0 to the elements of input 0 at `positions`.
absl::Status SetOutputToPicked(KernelContext& ctx, const Dims& positions) {
  const auto count = static_cast<int64_t>(positions.size());
  TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(0, {count}));
  const RowCopier copy(output->dtype(), 1);
  for (int64_t i = 0; i < count; ++i) copy(*output, i, ctx.input(0), positions[i]);
  return absl::OkStatus();
}

absl::Status Unique(KernelContext& ctx) {
  ValueNumbering numbering;
  TF_ASSIGN_OR_RETURN(const Dims numbers, numbering.Number(ctx.input(0)));
  Dims firsts(numbering.count());
  Dims counts(numbering.count(), 0);
  for (int64_t i = static_cast<int64_t>(numbers.size()) - 1; i >= 0; --i) {
    firsts[numbers[i]] = i;
    ++counts[numbers[i]];
  }
  if (ctx.num_outputs() == 3) TF_RETURN_IF_ERROR(SetIntVectorOutput(ctx, 2, counts));
  TF_RETURN_IF_ERROR(SetIntVectorOutput(ctx, 1, numbers));
  return SetOutputToPicked(ctx, firsts);
}
REGISTER_KERNEL("Unique", kCpu, Unique);
REGISTER_KERNEL("UniqueWithCounts", kCpu, Unique);

absl::Status ListDiff(KernelContext& ctx) {
  ValueNumbering numbering;
  TF_RETURN_IF_ERROR(numbering.Number(ctx.input(1)).status());
  const int64_t excluded = numbering.count();
  TF_ASSIGN_OR_RETURN(const Dims numbers, numbering.Number(ctx.input(0)));
  Dims kept;
  for (int64_t i = 0; i < numbers.size(); ++i) {
    if (numbers[i] >= excluded) kept.push_back(i);
  }
  TF_RETURN_IF_ERROR(SetIntVectorOutput(ctx, 1, kept));
  return SetOutputToPicked(ctx, kept);
}
REGISTER_KERNEL("ListDiff", kCpu, ListDiff);

absl::Status SearchSorted(KernelContext& ctx, bool upper) {
  const Tensor& sorted = ctx.input(0);
  const Tensor& values = ctx.input(1);
  Dims bounds(values.num_elements());
  TF_RETURN_IF_ERROR(Dispatch(kRealTypes, values.dtype(), [&](auto zero) {
    using T = decltype(zero);
    const int64_t length = sorted.dim(1);
    const int64_t per_row = values.dim(1);
    for (int64_t i = 0; i < bounds.size(); ++i) {
      const T* row = sorted.data<T>() + i / per_row * length;
      const T value = values.data<T>()[i];
      const auto is_before = [&](T x) { return upper ? !(value < x) : x < value; };
      bounds[i] = std::partition_point(row, row + length, is_before) - row;
    }
    return absl::OkStatus();
  }));
  return SetIntOutput(ctx, 0, values.shape(), bounds);
}
absl::Status LowerBound(KernelContext& ctx) { return SearchSorted(ctx, false); }
absl::Status UpperBound(KernelContext& ctx) { return SearchSorted(ctx, true); }
REGISTER_KERNEL("LowerBound", kCpu, LowerBound);
REGISTER_KERNEL("UpperBound", kCpu, UpperBound);

}  // namespace
}  // namespace headrace
