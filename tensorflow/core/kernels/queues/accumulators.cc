// Accumulators of gradients. A dense gradient is kept as a sparse one with a single row.

#include <map>

#include "tensorflow/core/kernels/resources/handles.h"
#include "tensorflow/core/kernels/resources/monitor.h"

namespace headrace {
namespace {

constexpr TypeList<Half, float, double> kAccumulatedTypes;

// The type in which T's arithmetic is done.
template <typename T>
using AccumulatedAs = std::conditional_t<std::is_same_v<T, Half>, float, T>;

class GradientAccumulator final : public Monitor {
 public:
  explicit GradientAccumulator(const NodeInfo& node)
      : is_sparse_(node.op().name == "SparseConditionalAccumulator"),
        dtype_(node.attr<DataType>("dtype")),
        shape_(node.attr<PartialShape>("shape")),
        takes_mean_(node.attr<std::string>("reduction_type") == "MEAN") {}

  bool Suits(bool is_sparse, DataType dtype) const {
    return is_sparse == is_sparse_ && dtype == dtype_;
  }
  const PartialShape& shape() const { return shape_; }

  // `values` holds a row of `row_shape` for each index.
  absl::Status Apply(int64_t local_step, const Dims& indices, const Shape& row_shape,
                     const Tensor& values) {
    absl::Status status;
    Update([&] {
      if (local_step >= global_step_) status = Add(indices, row_shape, values);
    });
    return status;
  }

  void Take(KernelContext& ctx, int64_t required, const AsyncKernel::Done& done) {
    const auto attempt = [this, &ctx, required]() -> Outcome {
      if (count_ < required) return std::nullopt;
      TF_RETURN_IF_ERROR(SetOutputs(ctx));
      rows_.clear();
      count_ = 0;
      ++global_step_;
      return absl::OkStatus();
    };
    Await(ctx.step().cancellation(), {Line::kConsumers, attempt, done});
  }

  void SetGlobalStep(int64_t step) {
    Update([&] { global_step_ = step; });
  }

  int32_t Count() {
    int32_t count = 0;
    Update([&] { count = count_; });
    return count;
  }

 private:
  struct Row {
    std::vector<double> sum;
    int64_t count = 0;
  };

  absl::Status Add(const Dims& indices, const Shape& row_shape, const Tensor& values) {
    if (count_ > 0 && row_shape != row_shape_) {
      return errors::InvalidArgument("Shape mismatch: expected ", row_shape_, ", got ", row_shape);
    }
    row_shape_ = row_shape;
    ++count_;
    return Dispatch(kAccumulatedTypes, dtype_, [&](auto zero) {
      using T = decltype(zero);
      const T* value = values.data<T>();
      for (const int64_t index : indices) {
        Row& row = rows_[index];
        row.sum.resize(row_shape.num_elements());
        ++row.count;
        for (double& sum : row.sum) sum += static_cast<AccumulatedAs<T>>(*value++);
      }
      return absl::OkStatus();
    });
  }

  absl::Status SetOutputs(KernelContext& ctx) const {
    Shape shape = row_shape_;
    if (is_sparse_) {
      std::vector<int64_t> indices;
      indices.reserve(rows_.size());
      for (const auto& [index, row] : rows_) indices.push_back(index);
      const Dims whole = Concatenate({shape_.dim(0)}, row_shape_).dims();
      ctx.SetOutput(0, Tensor::Vector(indices));
      ctx.SetOutput(2, Tensor::Vector(std::vector<int64_t>(whole.begin(), whole.end())));
      shape = Concatenate({static_cast<int64_t>(rows_.size())}, row_shape_).ToShape();
    }
    TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(is_sparse_ ? 1 : 0, shape));
    return Dispatch(kAccumulatedTypes, dtype_, [&](auto zero) {
      using T = decltype(zero);
      T* value = output->mutable_data<T>();
      for (const auto& [index, row] : rows_) {
        const double divisor = takes_mean_ ? static_cast<double>(row.count) : 1;
        for (const double sum : row.sum) *value++ = T(static_cast<AccumulatedAs<T>>(sum / divisor));
      }
      return absl::OkStatus();
    });
  }

  const bool is_sparse_;
  const DataType dtype_;
  const PartialShape shape_;
  const bool takes_mean_;
  std::map<int64_t, Row> rows_;
  Shape row_shape_;
  int32_t count_ = 0;
  int64_t global_step_ = 0;
};

class AccumulatorKernel final : public HandleKernel {
  static bool IsSparse(KernelContext& ctx) {
    return ctx.node().op().name == "SparseConditionalAccumulator";
  }

  absl::StatusOr<std::shared_ptr<Resource>> Make(KernelContext& ctx) override {
    if (IsSparse(ctx) && ctx.attr<PartialShape>("shape").rank() == 0) {
      return errors::InvalidArgument("The shape of a sparse accumulator cannot be a scalar's");
    }
    return std::make_shared<GradientAccumulator>(ctx.node());
  }

  absl::Status Attach(KernelContext& ctx, const std::shared_ptr<Resource>& resource) override {
    const auto* accumulator = dynamic_cast<GradientAccumulator*>(resource.get());
    if (accumulator == nullptr || !accumulator->Suits(IsSparse(ctx), ctx.attr<DataType>("dtype"))) {
      return SharedWithAnother(ctx.node().op().name);
    }
    return absl::OkStatus();
  }
};
REGISTER_KERNEL("ConditionalAccumulator", kCpu, MakeKernel<AccumulatorKernel>)
    .Types("dtype", kAccumulatedTypes);
REGISTER_KERNEL("SparseConditionalAccumulator", kCpu, MakeKernel<AccumulatorKernel>)
    .Types("dtype", kAccumulatedTypes);

absl::StatusOr<std::shared_ptr<GradientAccumulator>> AccumulatorOfKind(KernelContext& ctx,
                                                                       bool is_sparse) {
  TF_ASSIGN_OR_RETURN(auto accumulator, FollowHandle<GradientAccumulator>(ctx));
  const DataType dtype = ctx.attr<DataType>("dtype");
  if (accumulator->Suits(is_sparse, dtype)) return accumulator;
  return errors::InvalidArgument("This is no ", is_sparse ? "sparse" : "dense", " accumulator of ",
                                 dtype);
}

absl::Status CheckGradientShape(const GradientAccumulator& accumulator, const PartialShape& shape) {
  if (accumulator.shape().IsCompatibleWith(shape)) return absl::OkStatus();
  return errors::InvalidArgument("Shape mismatch: expected ", accumulator.shape(), ", got ", shape);
}

absl::Status ApplyDenseGradient(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const auto accumulator, AccumulatorOfKind(ctx, false));
  const Tensor& gradient = ctx.input(2);
  TF_RETURN_IF_ERROR(CheckGradientShape(*accumulator, gradient.shape()));
  return accumulator->Apply(ctx.input(1).IntAt(0), {0}, gradient.shape(), gradient);
}
REGISTER_KERNEL("AccumulatorApplyGradient", kCpu, ApplyDenseGradient);

absl::Status ApplySparseGradient(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const auto accumulator, AccumulatorOfKind(ctx, true));
  const Dims indices = ctx.input(2).ToInts();
  const Shape row_shape = ctx.input(3).shape().DropFront(1);
  TF_RETURN_IF_ERROR(CheckGradientShape(*accumulator, Concatenate({kUnknownDim}, row_shape)));
  if (ctx.attr<bool>("has_known_shape")) {
    TF_RETURN_IF_ERROR(CheckGradientShape(*accumulator, PartialShape(ctx.input(4).ToInts())));
  }
  const int64_t rows = accumulator->shape().dim(0);
  for (const int64_t index : indices) {
    if (index < 0 || (rows != kUnknownDim && index >= rows)) {
      return errors::InvalidArgument("The index ", index, " is not a row of ",
                                     accumulator->shape());
    }
  }
  return accumulator->Apply(ctx.input(1).IntAt(0), indices, row_shape, ctx.input(3));
}
REGISTER_KERNEL("SparseAccumulatorApplyGradient", kCpu, ApplySparseGradient);

template <bool kSparse>
absl::Status StartTakeGradient(KernelContext& ctx, const AsyncKernel::Done& done) {
  TF_ASSIGN_OR_RETURN(const auto accumulator, AccumulatorOfKind(ctx, kSparse));
  const int64_t required = ctx.input(1).IntAt(0);
  if (required <= 0) return errors::InvalidArgument("num_required must be positive: ", required);
  accumulator->Take(ctx, required, done);
  return absl::OkStatus();
}
REGISTER_KERNEL("AccumulatorTakeGradient", kCpu,
                MakeKernel<StartsKernel<StartTakeGradient<false>>>);
REGISTER_KERNEL("SparseAccumulatorTakeGradient", kCpu,
                MakeKernel<StartsKernel<StartTakeGradient<true>>>);

absl::Status SetAccumulatorStep(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const auto accumulator, FollowHandle<GradientAccumulator>(ctx));
  accumulator->SetGlobalStep(ctx.input(1).IntAt(0));
  return absl::OkStatus();
}
REGISTER_KERNEL("AccumulatorSetGlobalStep", kCpu, SetAccumulatorStep);

absl::Status CountAccumulated(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const auto accumulator, FollowHandle<GradientAccumulator>(ctx));
  ctx.SetOutput(0, Tensor::Scalar(accumulator->Count()));
  return absl::OkStatus();
}
REGISTER_KERNEL("AccumulatorNumAccumulated", kCpu, CountAccumulated);

}  // namespace
}  // namespace headrace
