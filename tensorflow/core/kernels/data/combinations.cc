// Datasets that join several datasets, or several passes over one.
#include <algorithm>

#include "tensorflow/core/kernels/data/dataset.h"

namespace headrace::data {
namespace {

using Datasets = std::vector<DatasetPtr>;

absl::StatusOr<Datasets> AllInputs(const KernelContext& ctx) {
  Datasets inputs(ctx.num_inputs());
  for (int i = 0; i < ctx.num_inputs(); ++i) {
    TF_ASSIGN_OR_RETURN(inputs[i], AsDataset(ctx.input(i)));
  }
  return inputs;
}

// For a dataset that takes at most one element of each input for each of its own.
Traits JointTraits(const Datasets& inputs, int64_t cardinality) {
  Traits traits = {cardinality, 0};
  for (const DatasetPtr& input : inputs) {
    traits.effort += input->traits().effort;
    traits.depth = std::max(traits.depth, input->traits().depth + 1);
  }
  return traits;
}

class RepeatCursor final : public Cursor {
 public:
  RepeatCursor(const Scope& scope, DatasetPtr input, int64_t count)
      : Cursor(scope), input_(std::move(input)), passes_left_(count) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    while (passes_left_ != 0) {
      const bool is_first = pass_ == nullptr;
      if (is_first) pass_ = input_->Open(scope());
      TF_ASSIGN_OR_RETURN(const bool found, pass_->Next(element));
      if (found) return true;
      pass_.reset();
      if (passes_left_ > 0) --passes_left_;
      // Repeating nothing for ever must end. A later pass over a filter may well find something.
      if (is_first && (passes_left_ < 0 || input_->cardinality() == 0)) break;
    }
    return false;
  }

  const DatasetPtr input_;
  int64_t passes_left_;
  CursorPtr pass_;
};

absl::Status RepeatDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  const int64_t count = IntInput(ctx, "count");
  const DatasetPtr fused = count == 1 ? input : input->Repeated(count);
  return SetDataset(ctx, fused != nullptr ? fused : MakeRepeatDataset(input, count));
}
REGISTER_KERNEL("RepeatDataset", kCpu, RepeatDataset);

class ConcatenateCursor final : public Cursor {
 public:
  ConcatenateCursor(const Scope& scope, const Datasets& inputs)
      : Cursor(scope), current_(inputs[0]->Open(scope)), second_(inputs[1]) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    TF_ASSIGN_OR_RETURN(const bool found, current_->Next(element));
    if (found || second_ == nullptr) return found;
    current_ = std::exchange(second_, nullptr)->Open(scope());
    return current_->Next(element);
  }

  CursorPtr current_;
  DatasetPtr second_;
};

absl::Status ConcatenateDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Datasets inputs, AllInputs(ctx));
  const int64_t a = inputs[0]->cardinality();
  const int64_t b = inputs[1]->cardinality();
  int64_t size = 0;
  if (a < 0 || b < 0 || __builtin_add_overflow(a, b, &size)) {
    size = a == kInfinite || b == kInfinite ? kInfinite : kUnknownCardinality;
  }
  return SetDataset(ctx, MakeDataset<ConcatenateCursor>(JointTraits(inputs, size), inputs));
}
REGISTER_KERNEL("ConcatenateDataset", kCpu, ConcatenateDataset);

class ZipCursor final : public Cursor {
 public:
  ZipCursor(const Scope& scope, const Datasets& inputs) : Cursor(scope) {
    for (const DatasetPtr& input : inputs) inputs_.push_back(input->Open(scope));
  }

 private:
  // Every input moves on even if one fails, so that they stay in step.
  absl::StatusOr<bool> Advance(Element& element) override {
    absl::Status status;
    for (const CursorPtr& input : inputs_) {
      const absl::StatusOr<bool> found = input->Next(part_);
      status.Update(found.status());
      if (!found.ok()) continue;
      if (!*found) return status.ok() ? found : status;
      std::move(part_.begin(), part_.end(), std::back_inserter(element));
    }
    TF_RETURN_IF_ERROR(status);
    return true;
  }

  std::vector<CursorPtr> inputs_;
  Element part_;
};

absl::Status ZipDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Datasets inputs, AllInputs(ctx));
  int64_t size = kInfinite;
  for (const DatasetPtr& input : inputs) {
    if (input->cardinality() == kInfinite) continue;
    size = size == kInfinite ? input->cardinality() : std::min(size, input->cardinality());
  }
  return SetDataset(ctx, MakeDataset<ZipCursor>(JointTraits(inputs, size), inputs));
}
REGISTER_KERNEL("ZipDataset", kCpu, ZipDataset);

class DirectedCursor final : public Cursor {
 public:
  DirectedCursor(const Scope& scope, const Datasets& inputs)
      : Cursor(scope), selector_(inputs[0]->Open(scope)), num_open_(inputs.size() - 1) {
    for (size_t i = 1; i < inputs.size(); ++i) inputs_.push_back(inputs[i]->Open(scope));
  }

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    while (num_open_ > 0) {
      TF_ASSIGN_OR_RETURN(const bool has_choice, selector_->Next(element));
      if (!has_choice) break;
      TF_RETURN_IF_ERROR(CheckScalar(element, DataType::kInt64, "The choice of a dataset"));
      const int64_t choice = element[0].scalar<int64_t>();
      if (choice < 0 || choice >= inputs_.size()) {
        return errors::InvalidArgument("Selector index out of range: ", choice, " is not in [0, ",
                                       inputs_.size(), ")");
      }
      if (inputs_[choice] == nullptr) continue;
      TF_ASSIGN_OR_RETURN(const bool found, inputs_[choice]->Next(element));
      if (found) return true;
      inputs_[choice].reset();
      --num_open_;
    }
    return false;
  }

  const CursorPtr selector_;
  std::vector<CursorPtr> inputs_;
  size_t num_open_;
};

absl::Status DirectedInterleaveDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Datasets inputs, AllInputs(ctx));
  Traits traits = JointTraits(inputs, kUnknownCardinality);
  traits.effort = Traits::kUnbounded;
  return SetDataset(ctx, MakeDataset<DirectedCursor>(traits, inputs));
}
REGISTER_KERNEL("ExperimentalDirectedInterleaveDataset", kCpu, DirectedInterleaveDataset);

}  // namespace

DatasetPtr MakeRepeatDataset(const DatasetPtr& input, int64_t count) {
  int64_t size = input->cardinality();
  if (count == 0 || size == 0) {
    size = 0;
  } else if (count < 0) {
    size = kInfinite;
  } else if (size > 0 && __builtin_mul_overflow(size, count, &size)) {
    size = kUnknownCardinality;
  }
  return MakeDataset<RepeatCursor>(input->traits().Then(size, 1), input, count);
}

}  // namespace headrace::data
