#include "tensorflow/core/kernels/data/dataset.h"

#include "tensorflow/core/platform/files/interruption.h"

namespace headrace::data {
namespace {

class ListCursor final : public Cursor {
 public:
  ListCursor(const Scope& scope, std::shared_ptr<const std::vector<Element>> elements)
      : Cursor(scope), elements_(std::move(elements)) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    if (position_ == elements_->size()) return false;
    element = (*elements_)[position_++];
    return true;
  }

  const std::shared_ptr<const std::vector<Element>> elements_;
  size_t position_ = 0;
};

// The depth of whatever holds `tensor`.
int DepthAround(const Tensor& tensor) {
  if (tensor.dtype() != DataType::kVariant) return 0;
  int depth = 0;
  for (const Variant& item : tensor.flat<Variant>()) {
    if (const auto* dataset = std::any_cast<DatasetPtr>(&item)) {
      depth = std::max(depth, (*dataset)->traits().depth + 1);
    } else if (const auto* optional = std::any_cast<OptionalElement>(&item)) {
      depth = std::max(depth, optional->depth + 1);
    }
  }
  return depth;
}

int DepthAround(const Element& element) {
  int depth = 0;
  for (const Tensor& tensor : element) depth = std::max(depth, DepthAround(tensor));
  return depth;
}

absl::Status CheckDepth(int depth) {
  constexpr int kMostDepth = 5000;
  if (depth <= kMostDepth) return absl::OkStatus();
  return errors::InvalidArgument("A dataset cannot be a chain of more than ", kMostDepth,
                                 " transformations, nor can datasets and optionals nest deeper");
}

}  // namespace

absl::StatusOr<bool> Cursor::GuardedNext(Element& element) {
  try {
    const files::Interruption interruption(*scope_.cancellation);
    return Next(element);
  } catch (const std::exception&) {
    return errors::FromCurrentException();
  }
}

CursorPtr Dataset::Open(const Scope& scope) const {
  // A step that takes longer belongs on a thread, where the caller can time out or be interrupted.
  constexpr double kMostImmediateEffort = 1 << 24;
  Scope own = scope;
  ++own.depth;
  CursorPtr cursor = opener_(own);
  cursor->is_immediate_ |= traits_.effort <= kMostImmediateEffort;
  return cursor;
}

DatasetPtr MakeListDataset(std::shared_ptr<const std::vector<Element>> elements) {
  Traits traits = {static_cast<int64_t>(elements->size()), 1};
  for (const Element& element : *elements) {
    traits.depth = std::max(traits.depth, DepthAround(element));
  }
  return MakeDataset<ListCursor>(traits, std::move(elements));
}

absl::StatusOr<DatasetPtr> AsDataset(const Tensor& tensor) {
  if (tensor.dtype() == DataType::kVariant && tensor.rank() == 0) {
    if (const auto* dataset = std::any_cast<DatasetPtr>(&tensor.scalar<Variant>())) return *dataset;
  }
  return errors::InvalidArgument("Expected a dataset, but got a ", tensor.dtype(),
                                 " tensor of shape ", tensor.shape(), " that holds none");
}

absl::Status SetOptional(KernelContext& ctx, std::optional<Element> value) {
  const int depth = value.has_value() ? DepthAround(*value) : 0;
  TF_RETURN_IF_ERROR(CheckDepth(depth));
  ctx.SetOutput(0, Tensor::Scalar(Variant(OptionalElement{std::move(value), depth})));
  return absl::OkStatus();
}

absl::Status SetDataset(KernelContext& ctx, DatasetPtr dataset) {
  // It may hold any input, as its data or as what a function has captured.
  Traits traits = dataset->traits();
  for (int i = 0; i < ctx.num_inputs(); ++i) {
    traits.depth = std::max(traits.depth, DepthAround(ctx.input(i)));
  }
  TF_RETURN_IF_ERROR(CheckDepth(traits.depth));
  if (traits.depth > dataset->traits().depth) {
    dataset = std::make_shared<const Dataset>(
        traits, [dataset](const Scope& scope) { return dataset->Open(scope); });
  }
  ctx.SetOutput(0, AsTensor(std::move(dataset)));
  return absl::OkStatus();
}

absl::Status SameDataset(KernelContext& ctx) {
  ctx.ForwardInput(0, 0);
  return absl::OkStatus();
}

absl::StatusOr<int64_t> PositiveInput(const KernelContext& ctx, std::string_view name) {
  const int64_t value = IntInput(ctx, name);
  if (value > 0) return value;
  return errors::InvalidArgument(name, " must be greater than zero, but is ", value);
}

absl::StatusOr<int64_t> PositiveOrAutotuneInput(const KernelContext& ctx, std::string_view name) {
  if (IntInput(ctx, name) == kAutotune) return kAutotune;
  return PositiveInput(ctx, name);
}

absl::Status CheckScalar(const Element& element, DataType dtype, std::string_view what) {
  if (element.size() != 1) {
    return errors::InvalidArgument(what, " must be a scalar ", dtype, ", but is ", element.size(),
                                   " tensors");
  }
  if (element[0].dtype() == dtype && element[0].rank() == 0) return absl::OkStatus();
  return errors::InvalidArgument(what, " must be a scalar ", dtype, ", but is a ",
                                 element[0].dtype(), " tensor of shape ", element[0].shape());
}

absl::Status CheckElement(const NodeInfo& node, const Element& element) {
  const auto& types = node.attr<DataTypes>("output_types");
  const auto& shapes = node.attr<std::vector<PartialShape>>("output_shapes");
  if (element.size() != types.size() || element.size() != shapes.size()) {
    return errors::InvalidArgument("Number of components does not match: expected ", types.size(),
                                   " types but got ", element.size());
  }
  for (size_t i = 0; i < element.size(); ++i) {
    if (element[i].dtype() != types[i]) {
      return errors::InvalidArgument("Data type mismatch at component ", i, ": expected ", types[i],
                                     " but got ", element[i].dtype());
    }
    if (!shapes[i].IsCompatibleWith(element[i].shape())) {
      return errors::InvalidArgument("Incompatible shapes at component ", i, ": expected ",
                                     shapes[i], " but got ", element[i].shape());
    }
  }
  return absl::OkStatus();
}

absl::Status SetElement(KernelContext& ctx, Element element) {
  TF_RETURN_IF_ERROR(CheckElement(ctx.node(), element));
  for (int i = 0; i < ctx.num_outputs(); ++i) ctx.SetOutput(i, std::move(element[i]));
  return absl::OkStatus();
}

BoundFunction::BoundFunction(const Scope& scope, ClosurePtr closure)
    : scope_(scope),
      closure_(std::move(closure)),
      instance_(scope.pipeline->Instantiate(*closure_)) {}

absl::StatusOr<Element> BoundFunction::Call(Element arguments, Cancellation& cancellation,
                                            std::chrono::milliseconds timeout) const {
  if (!instance_.ok()) return instance_.status();
  try {
    arguments.insert(arguments.end(), closure_->captured.begin(), closure_->captured.end());
    const Pipeline& pipeline = *scope_.pipeline;
    TF_ASSIGN_OR_RETURN(
        Element results,
        pipeline.functions().CallAndWait(*instance_->function, pipeline.device(),
                                         std::move(arguments), cancellation, timeout, is_live()));
    for (Tensor& result : results) {
      if (!result.is_borrowed()) continue;
      TF_ASSIGN_OR_RETURN(result, result.Retained());
    }
    return results;
  } catch (const std::exception&) {
    return errors::FromCurrentException();
  }
}

absl::StatusOr<bool> BoundFunction::Test(Element arguments) const {
  TF_ASSIGN_OR_RETURN(const Element results, (*this)(std::move(arguments)));
  TF_RETURN_IF_ERROR(CheckScalar(results, DataType::kBool, "The result of `predicate`"));
  return results[0].scalar<bool>();
}

absl::StatusOr<int64_t> BoundFunction::Integer(Element arguments, std::string_view what) const {
  TF_ASSIGN_OR_RETURN(const Element results, (*this)(std::move(arguments)));
  TF_RETURN_IF_ERROR(CheckScalar(results, DataType::kInt64, what));
  return results[0].scalar<int64_t>();
}

absl::StatusOr<DatasetPtr> BoundFunction::MakeDataset(Element arguments) const {
  TF_ASSIGN_OR_RETURN(const Element results, (*this)(std::move(arguments)));
  TF_RETURN_IF_ERROR(CheckScalar(results, DataType::kVariant, "A function's dataset"));
  TF_ASSIGN_OR_RETURN(DatasetPtr dataset, AsDataset(results[0]));
  TF_RETURN_IF_ERROR(CheckDepth(scope_.depth + dataset->traits().depth));
  return dataset;
}

}  // namespace headrace::data
