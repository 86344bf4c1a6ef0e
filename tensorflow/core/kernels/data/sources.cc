// Datasets of tensors, of numbers, and of what a function generates.
#include <algorithm>
#include <limits>

#include "tensorflow/core/kernels/data/dataset.h"

namespace headrace::data {
namespace {

absl::Status TensorDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Element element, RetainInputs(ctx, "components"));
  return SetDataset(ctx, MakeListDataset(std::make_shared<std::vector<Element>>(1, element)));
}
REGISTER_KERNEL("TensorDataset", kCpu, TensorDataset);

// Its elements are views, so nothing is copied until they are batched.
class SliceCursor final : public Cursor {
 public:
  SliceCursor(const Scope& scope, Element components)
      : Cursor(scope), components_(std::move(components)) {
    for (const Tensor& component : components_) shapes_.push_back(component.shape().DropFront(1));
  }

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    if (row_ == components_[0].dim(0)) return false;
    element.reserve(components_.size());
    for (size_t i = 0; i < components_.size(); ++i) {
      element.push_back(components_[i].View(row_ * shapes_[i].num_elements(), shapes_[i]));
    }
    ++row_;
    return true;
  }

  const Element components_;
  std::vector<Shape> shapes_;
  int64_t row_ = 0;
};

absl::Status TensorSliceDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Element components, RetainInputs(ctx, "components"));
  return SetDataset(ctx, MakeDataset<SliceCursor>({components[0].dim(0), 1}, components));
}
REGISTER_KERNEL("TensorSliceDataset", kCpu, TensorSliceDataset);

class SparseSliceCursor final : public Cursor {
 public:
  SparseSliceCursor(const Scope& scope, Tensor indices, Tensor values, Tensor dense_shape)
      : Cursor(scope),
        indices_(std::move(indices)),
        values_(std::move(values)),
        dense_shape_(std::move(dense_shape)) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    if (row_ >= dense_shape_.IntAt(0)) return false;
    const int64_t rank = indices_.dim(1);
    const int64_t first = entry_;
    while (entry_ < indices_.dim(0) && indices_.IntAt(entry_ * rank) == row_) ++entry_;
    ++row_;
    const int64_t count = entry_ - first;
    TF_ASSIGN_OR_RETURN(Tensor indices, Tensor::Allocate(DataType::kInt64, {count, rank - 1}));
    for (int64_t i = 0; i < count; ++i) {
      std::copy_n(indices_.data<int64_t>() + (first + i) * rank + 1, rank - 1,
                  indices.mutable_data<int64_t>() + i * (rank - 1));
    }
    element = {indices, values_.View(first, {count}), dense_shape_.View(1, {rank - 1})};
    return true;
  }

  const Tensor indices_;
  const Tensor values_;
  const Tensor dense_shape_;
  int64_t row_ = 0;
  int64_t entry_ = 0;
};

absl::Status SparseTensorSliceDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Tensor indices, ctx.input(0).Clone());
  TF_ASSIGN_OR_RETURN(const Tensor values, ctx.input(1).Retained());
  TF_ASSIGN_OR_RETURN(const Tensor dense_shape, ctx.input(2).Clone());
  const int64_t rows = std::max<int64_t>(dense_shape.IntAt(0), 0);
  for (int64_t i = 0, previous = 0; i < indices.dim(0); ++i) {
    const int64_t row = indices.IntAt(i * indices.dim(1));
    if (row < previous || row >= rows) {
      return errors::InvalidArgument("indices[", i, ", 0] = ", row, " is not in [", previous, ", ",
                                     rows, "): the SparseTensor must be ordered by rows");
    }
    previous = row;
  }
  return SetDataset(ctx, MakeDataset<SparseSliceCursor>({rows, 1}, indices, values, dense_shape));
}
REGISTER_KERNEL("SparseTensorSliceDataset", kCpu, SparseTensorSliceDataset);

// Counts without a sign, since the distance between two int64 values may not be one.
class RangeCursor final : public Cursor {
 public:
  RangeCursor(const Scope& scope, uint64_t start, uint64_t step, uint64_t count)
      : Cursor(scope), next_(start), step_(step), left_(count) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    if (left_ == 0) return false;
    element.push_back(Tensor::Scalar(static_cast<int64_t>(next_)));
    next_ += step_;
    --left_;
    return true;
  }

  uint64_t next_;
  const uint64_t step_;
  uint64_t left_;
};

absl::Status RangeDataset(KernelContext& ctx) {
  const int64_t start = IntInput(ctx, "start");
  const int64_t stop = IntInput(ctx, "stop");
  const int64_t step = IntInput(ctx, "step");
  if (step == 0) return errors::InvalidArgument("step must be a non-zero integer");
  const auto [low, high] = step > 0 ? std::pair(start, stop) : std::pair(stop, start);
  const uint64_t distance = static_cast<uint64_t>(high) - static_cast<uint64_t>(low);
  const uint64_t stride = step > 0 ? step : -static_cast<uint64_t>(step);
  const uint64_t count = low < high ? (distance - 1) / stride + 1 : 0;
  const bool fits = count <= std::numeric_limits<int64_t>::max();
  const Traits traits = {fits ? static_cast<int64_t>(count) : kUnknownCardinality, 1};
  return SetDataset(ctx, MakeDataset<RangeCursor>(traits, start, step, count));
}
REGISTER_KERNEL("RangeDataset", kCpu, RangeDataset);

class GeneratorCursor final : public Cursor {
 public:
  GeneratorCursor(const Scope& scope, ClosurePtr init, ClosurePtr next, ClosurePtr finalize)
      : Cursor(scope),
        init_(scope, std::move(init)),
        next_(scope, std::move(next)),
        finalize_(scope, std::move(finalize)) {}

  // The scope may be cancelled by now, yet the generator must be let go.
  ~GeneratorCursor() override {
    constexpr std::chrono::seconds kPatience(5);
    Cancellation never;
    if (state_.has_value()) finalize_.Call(*std::move(state_), never, kPatience).IgnoreError();
  }

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    if (!state_.has_value()) {
      TF_ASSIGN_OR_RETURN(state_, init_({}));
    }
    absl::StatusOr<Element> next = next_(*state_);
    if (absl::IsOutOfRange(next.status())) {
      TF_RETURN_IF_ERROR(finalize_(*std::exchange(state_, std::nullopt)).status());
      return false;
    }
    TF_ASSIGN_OR_RETURN(element, std::move(next));
    return true;
  }

  const BoundFunction init_;
  const BoundFunction next_;
  const BoundFunction finalize_;
  std::optional<Element> state_;
};

absl::Status GeneratorDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const ClosurePtr init, ReadClosure(ctx, "init_func", "init_func_other_args"));
  TF_ASSIGN_OR_RETURN(const ClosurePtr next, ReadClosure(ctx, "next_func", "next_func_other_args"));
  TF_ASSIGN_OR_RETURN(const ClosurePtr finalize,
                      ReadClosure(ctx, "finalize_func", "finalize_func_other_args"));
  return SetDataset(ctx, MakeDataset<GeneratorCursor>({}, init, next, finalize));
}
REGISTER_KERNEL("GeneratorDataset", kCpu, GeneratorDataset);

}  // namespace
}  // namespace headrace::data
