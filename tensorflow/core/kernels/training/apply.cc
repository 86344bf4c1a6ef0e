// The one kernel of every optimizer op: dense or sparse, on refs or on handles.

#include <algorithm>

#include "tensorflow/core/codegen/conversion.h"
#include "tensorflow/core/kernels/state/variable_access.h"
#include "tensorflow/core/kernels/state/variable_rows.h"
#include "tensorflow/core/kernels/training/update_rules.h"
#include "tensorflow/core/ops/training/optimizers.h"

namespace headrace {
namespace {

class OptimizerKernel final : public Kernel {
 public:
  explicit OptimizerKernel(std::string_view optimizer) : optimizer_(optimizer) {}

  absl::Status Init(const NodeInfo& node, Device&) override {
    inputs_.emplace(node.op());
    dtype_ = node.attr<DataType>("T");
    element_size_ = SizeOf(dtype_);
    use_locking_ = UsesLocking(node);
    for (const char* name : {"use_nesterov", "update_slots"}) {
      if (const bool* flag = node.FindAttr<bool>(name)) flag_ = *flag;
    }
    for (const int input : inputs_->scalars) {
      scalar_readers_.push_back(
          FindConverter(BaseType(node.input_types()[input]), DataType::kDouble));
    }
    if (element_size_ < sizeof(float)) {
      widen_ = FindConverter(dtype_, DataType::kFloat);
      narrow_ = FindConverter(DataType::kFloat, dtype_);
    }
    loop_ = FindUpdateLoop(optimizer_, dtype_ == DataType::kDouble);
    return loop_ != nullptr ? absl::OkStatus() : errors::Internal(optimizer_, " has no rule");
  }

  absl::Status Compute(KernelContext& ctx) override {
    TF_ASSIGN_OR_RETURN(const UpdateSettings settings, ReadSettings(ctx));
    VariableUpdate update(ctx);
    TF_RETURN_IF_ERROR(update.Begin(inputs_->num_variables, dtype_, use_locking_));
    const Tensor& gradient = ctx.input(inputs_->gradient);
    const int64_t bytes_per_element = (2 * inputs_->num_variables + 1) * element_size_;
    if (inputs_->indices < 0) {
      ctx.ParallelFor(gradient.num_elements(), bytes_per_element, [&](int64_t begin, int64_t end) {
        Apply(settings, update, begin, gradient.bytes() + begin * element_size_, end - begin);
      });
      return absl::OkStatus();
    }
    TF_ASSIGN_OR_RETURN(
        const VariableRows rows,
        VariableRows::AtIndices(update.value(0).shape(), ctx.input(inputs_->indices)));
    rows.ForEachUpdate(ctx, bytes_per_element, [&](int64_t row, int64_t i) {
      Apply(settings, update, row * rows.length, gradient.bytes() + i * rows.length * element_size_,
            rows.length);
    });
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<UpdateSettings> ReadSettings(KernelContext& ctx) const {
    UpdateSettings settings = {{}, flag_};
    for (int i = 0; i < scalar_readers_.size(); ++i) {
      const int input = inputs_->scalars[i];
      double& value = settings.scalars[i];
      scalar_readers_[i](ctx.input(input).bytes(), nullptr, &value, 1);
      if (value > 0) continue;
      const std::string& name = ctx.node().op().inputs[input].name;
      if (name == "lr" && (optimizer_ == "Ftrl" || optimizer_ == "FtrlV2")) {
        return errors::InvalidArgument("lr is not a positive scalar: ", value);
      }
      if (value < 0 && (name == "l1" || name == "l2" || name == "l2_shrinkage")) {
        return errors::InvalidArgument(
            name, " regularization strength is not a non-negative scalar: ", value);
      }
    }
    return settings;
  }

  // Updates `count` elements of each variable, from `offset` on.
  void Apply(const UpdateSettings& settings, VariableUpdate& update, int64_t offset,
             const std::byte* gradient, int64_t count) const {
    void* variables[VariableUpdate::kMaxVariables];
    for (int v = 0; v < inputs_->num_variables; ++v) {
      variables[v] = update.value(v).mutable_bytes() + offset * element_size_;
    }
    if (widen_ == nullptr) return loop_(settings, variables, gradient, count);

    // The 16-bit types are computed as float, a block at a time.
    constexpr int64_t kBlock = 256;
    float wide[VariableUpdate::kMaxVariables][kBlock];
    float wide_gradient[kBlock];
    void* const wide_variables[] = {wide[0], wide[1], wide[2], wide[3]};
    for (int64_t done = 0; done < count; done += kBlock) {
      const int64_t n = std::min(kBlock, count - done);
      const auto block = [&](int v) { return static_cast<uint16_t*>(variables[v]) + done; };
      widen_(gradient + done * element_size_, nullptr, wide_gradient, n);
      for (int v = 0; v < inputs_->num_variables; ++v) widen_(block(v), nullptr, wide[v], n);
      loop_(settings, wide_variables, wide_gradient, n);
      for (int v = 0; v < inputs_->num_variables; ++v) narrow_(wide[v], nullptr, block(v), n);
    }
  }

  const std::string_view optimizer_;
  std::optional<OptimizerInputs> inputs_;
  DataType dtype_ = DataType::kInvalid;
  int64_t element_size_ = 0;
  bool use_locking_ = false;
  bool flag_ = false;
  std::vector<Loop> scalar_readers_;
  Loop widen_ = nullptr;
  Loop narrow_ = nullptr;
  UpdateLoop loop_ = nullptr;
};

[[maybe_unused]] const bool kOptimizerKernelsRegistered = [] {
  for (const OptimizerOp& op : OptimizerOps()) {
    RegisterKernel(op.name, kCpu, [optimizer = op.optimizer] {
      return std::make_unique<OptimizerKernel>(optimizer);
    }).Types("T", kFloatTypes);
  }
  return true;
}();

}  // namespace
}  // namespace headrace
