// Combining a tensor into a variable of either kind: into all of it, or into some slices.

#include <algorithm>
#include <limits>

#include "tensorflow/core/codegen/pointwise.h"
#include "tensorflow/core/kernels/math/broadcast.h"
#include "tensorflow/core/kernels/rows/rows.h"
#include "tensorflow/core/kernels/state/variable_access.h"
#include "tensorflow/core/kernels/state/variable_rows.h"

namespace headrace {
namespace {

enum class UpdateTarget { kWhole, kRows, kCoordinates };

bool HasZeroInteger(const Tensor& tensor) {
  bool found = false;
  Dispatch(kIntegerTypes, tensor.dtype(), [&](auto zero) {
    const auto values = tensor.flat<decltype(zero)>();
    found = std::find(values.begin(), values.end(), zero) != values.end();
    return absl::OkStatus();
  }).IgnoreError();
  return found;
}

class CombineKernel final : public Kernel {
 public:
  // Without a primitive, new elements replace the old.
  CombineKernel(UpdateTarget target, std::string_view primitive)
      : target_(target), primitive_(primitive) {}

  absl::Status Init(const NodeInfo& node, Device&) override {
    dtype_ = BaseType(node.input_types().back());
    use_locking_ = UsesLocking(node);
    if (!primitive_.empty()) {
      TF_ASSIGN_OR_RETURN(combine_, Pointwise::Find(primitive_, dtype_));
    }
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    VariableUpdate update(ctx);
    TF_RETURN_IF_ERROR(update.Begin(1, dtype_, use_locking_));
    if (target_ != UpdateTarget::kWhole) return Scatter(ctx, update.value(0));
    std::byte* const to = update.value(0).mutable_bytes();
    const Tensor& from = ctx.input(1);
    const int64_t size = from.element_size();
    ctx.ParallelFor(from.num_elements(), 3 * size, [&](int64_t begin, int64_t end) {
      Combine(to + begin * size, from.bytes() + begin * size, end - begin, kContiguous);
    });
    return absl::OkStatus();
  }

 private:
  absl::Status Scatter(KernelContext& ctx, Tensor& variable) const {
    TF_ASSIGN_OR_RETURN(const VariableRows rows,
                        target_ == UpdateTarget::kRows
                            ? VariableRows::AtIndices(variable.shape(), ctx.input(1))
                            : VariableRows::AtCoordinates(variable.shape(), ctx.input(1)));
    Tensor updates = ctx.input(2);
    if (updates.SharesBufferWith(variable)) {
      TF_ASSIGN_OR_RETURN(updates, ExclusiveCopy(ctx, updates));
    }
    // Found beforehand, so that a failure changes nothing.
    if (primitive_ == "Div" && HasZeroInteger(updates)) {
      return errors::InvalidArgument("Integer division by zero: updates must not contain 0");
    }
    if (IsNarrowFloat(dtype_) && (primitive_ == "Add" || primitive_ == "Sub")) {
      const Shape shape = {static_cast<int64_t>(rows.rows.size()), rows.length};
      TF_ASSIGN_OR_RETURN(updates, Expanded(ctx, updates, shape));
      return AddRows(variable, rows.rows, rows.length, updates, primitive_ == "Sub");
    }
    const Form form = updates.rank() == 0 ? kScalarY : kContiguous;
    const int64_t row_bytes = rows.length * variable.element_size();
    const int64_t stride = form == kScalarY ? 0 : row_bytes;
    rows.ForEachUpdate(ctx, 3 * variable.element_size(), [&](int64_t row, int64_t i) {
      Combine(variable.mutable_bytes() + row * row_bytes, updates.bytes() + i * stride, rows.length,
              form);
    });
    return absl::OkStatus();
  }

  void Combine(std::byte* to, const std::byte* from, int64_t count, Form form) const {
    if (!primitive_.empty()) {
      combine_.Run(form, to, from, to, count);
    } else if (form == kContiguous) {
      CopyElements(dtype_, to, from, count);
    } else {
      for (int64_t i = 0; i < count; ++i) CopyElements(dtype_, to + i * SizeOf(dtype_), from, 1);
    }
  }

  const UpdateTarget target_;
  const std::string_view primitive_;
  DataType dtype_ = DataType::kInvalid;
  bool use_locking_ = false;
  Pointwise combine_;
};

[[maybe_unused]] const bool kCombineKernelsRegistered = [] {
  struct Entry {
    const char* on_ref;
    const char* on_resource;
    UpdateTarget target;
    std::string_view primitive;
  };
  for (const Entry& entry : std::initializer_list<Entry>{
           {"AssignAdd", "AssignAddVariableOp", UpdateTarget::kWhole, "Add"},
           {"AssignSub", "AssignSubVariableOp", UpdateTarget::kWhole, "Sub"},
           {"ScatterUpdate", "ResourceScatterUpdate", UpdateTarget::kRows, ""},
           {"ScatterAdd", "ResourceScatterAdd", UpdateTarget::kRows, "Add"},
           {"ScatterSub", "ResourceScatterSub", UpdateTarget::kRows, "Sub"},
           {"ScatterMul", "ResourceScatterMul", UpdateTarget::kRows, "Mul"},
           {"ScatterDiv", "ResourceScatterDiv", UpdateTarget::kRows, "Div"},
           {"ScatterMin", "ResourceScatterMin", UpdateTarget::kRows, "Minimum"},
           {"ScatterMax", "ResourceScatterMax", UpdateTarget::kRows, "Maximum"},
           {"ScatterNdUpdate", "ResourceScatterNdUpdate", UpdateTarget::kCoordinates, ""},
           {"ScatterNdAdd", "ResourceScatterNdAdd", UpdateTarget::kCoordinates, "Add"},
           {"ScatterNdSub", "ResourceScatterNdSub", UpdateTarget::kCoordinates, "Sub"},
       }) {
    for (const char* op : {entry.on_ref, entry.on_resource}) {
      RegisterKernel(op, kCpu, [entry] {
        return std::make_unique<CombineKernel>(entry.target, entry.primitive);
      });
    }
  }
  return true;
}();

absl::Status CountUpTo(KernelContext& ctx) {
  VariableUpdate update(ctx);
  TF_RETURN_IF_ERROR(update.Begin(1, ctx.output_type(0), /*use_locking=*/true));
  return Dispatch(kIndexTypes, ctx.output_type(0), [&](auto zero) {
    using T = decltype(zero);
    const int64_t limit =
        std::min<int64_t>(ctx.attr<int64_t>("limit"), std::numeric_limits<T>::max());
    T& count = *update.value(0).mutable_data<T>();
    if (count >= limit) return errors::OutOfRange("Reached limit of ", limit);
    ctx.SetOutput(0, Tensor::Scalar<T>(count++));
    return absl::OkStatus();
  });
}
REGISTER_KERNEL("CountUpTo", kCpu, CountUpTo);
REGISTER_KERNEL("ResourceCountUpTo", kCpu, CountUpTo);

}  // namespace
}  // namespace headrace
