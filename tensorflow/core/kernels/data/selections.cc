// Datasets that pass on some of their input's elements, in order.
#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "tensorflow/core/kernels/data/dataset.h"

namespace headrace::data {
namespace {

class TakeCursor final : public Cursor {
 public:
  TakeCursor(const Scope& scope, const DatasetPtr& input, int64_t count)
      : Cursor(scope), input_(input->Open(scope)), left_(count) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    if (left_ == 0) {
      input_.reset();
      return false;
    }
    TF_ASSIGN_OR_RETURN(const bool found, input_->Next(element));
    --left_;
    return found;
  }
  bool HasBuffered() override { return left_ > 0 && input_->IsReady(); }

  CursorPtr input_;
  int64_t left_;
};

absl::Status TakeDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  const int64_t count = IntInput(ctx, "count");
  if (count < 0) return SameDataset(ctx);
  const int64_t size = input->cardinality();
  const Traits traits = input->traits().Then(size == kInfinite ? count : std::min(size, count), 1);
  return SetDataset(ctx, MakeDataset<TakeCursor>(traits, input, count));
}
REGISTER_KERNEL("TakeDataset", kCpu, TakeDataset);

// Skips `first` elements, and then `gap` after each that it passes on.
class SkipCursor final : public Cursor {
 public:
  SkipCursor(const Scope& scope, const DatasetPtr& input, uint64_t first, uint64_t gap,
             bool must_find_one)
      : Cursor(scope),
        input_(input->Open(scope)),
        to_skip_(first),
        gap_(gap),
        must_find_one_(must_find_one) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    for (;; --to_skip_) {
      TF_ASSIGN_OR_RETURN(const bool found, input_->Next(element));
      if (!found && must_find_one_) {
        return errors::InvalidArgument("There aren't enough elements for each of the ", gap_ + 1,
                                       " shards to have one");
      }
      if (!found) return false;
      if (to_skip_ == 0) break;
    }
    to_skip_ = gap_;
    must_find_one_ = false;
    return true;
  }

  const CursorPtr input_;
  uint64_t to_skip_;
  const uint64_t gap_;
  bool must_find_one_;
};

absl::Status SkipDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  const int64_t count = IntInput(ctx, "count");
  if (count < 0) return SetDataset(ctx, MakeListDataset(std::make_shared<std::vector<Element>>()));
  const int64_t size = input->cardinality();
  const Traits traits = input->traits().Then(size < 0 ? size : std::max<int64_t>(size - count, 0),
                                             static_cast<double>(count) + 1);
  return SetDataset(ctx, MakeDataset<SkipCursor>(traits, input, count, 0, false));
}
REGISTER_KERNEL("SkipDataset", kCpu, SkipDataset);

absl::Status ShardDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  TF_ASSIGN_OR_RETURN(const int64_t shards, PositiveInput(ctx, "num_shards"));
  const int64_t index = IntInput(ctx, "index");
  if (index < 0 || index >= shards) {
    return errors::InvalidArgument("index must be between 0 and ", shards - 1, ", but is ", index);
  }
  const int64_t size = input->cardinality();
  const Traits traits = input->traits().Then(
      size < 0 ? size : size / shards + (index < size % shards), static_cast<double>(shards));
  return SetDataset(ctx, MakeDataset<SkipCursor>(traits, input, index, shards - 1,
                                                 ctx.attr<bool>("require_non_empty")));
}
REGISTER_KERNEL("ShardDataset", kCpu, ShardDataset);

class FilterCursor final : public Cursor {
 public:
  FilterCursor(const Scope& scope, const DatasetPtr& input, ClosurePtr predicate,
               bool ends_at_a_miss)
      : Cursor(scope),
        input_(input->Open(scope)),
        predicate_(scope, std::move(predicate)),
        ends_at_a_miss_(ends_at_a_miss) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    while (true) {
      TF_ASSIGN_OR_RETURN(const bool found, input_->Next(element));
      if (!found) return false;
      TF_ASSIGN_OR_RETURN(const bool holds, predicate_.Test(element));
      if (holds || ends_at_a_miss_) return holds;
    }
  }

  const CursorPtr input_;
  const BoundFunction predicate_;
  const bool ends_at_a_miss_;
};

absl::Status FilterDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  TF_ASSIGN_OR_RETURN(const ClosurePtr predicate, ReadClosure(ctx, "predicate", "other_arguments"));
  return SetDataset(
      ctx, MakeDataset<FilterCursor>(input->traits().Then(kUnknownCardinality), input, predicate,
                                     ctx.node().op().name != "FilterDataset"));
}
REGISTER_KERNEL("FilterDataset", kCpu, FilterDataset);
REGISTER_KERNEL("ExperimentalTakeWhileDataset", kCpu, FilterDataset);

class IgnoreErrorsCursor final : public Cursor {
 public:
  IgnoreErrorsCursor(const Scope& scope, const DatasetPtr& input)
      : Cursor(scope), input_(input->Open(scope)) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    while (true) {
      absl::StatusOr<bool> found = input_->Next(element);
      if (found.ok() || scope().cancellation->cancelled()) return found;
    }
  }

  const CursorPtr input_;
};

class UniqueCursor final : public Cursor {
 public:
  UniqueCursor(const Scope& scope, const DatasetPtr& input)
      : Cursor(scope), input_(input->Open(scope)) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    while (true) {
      TF_ASSIGN_OR_RETURN(const bool found, input_->Next(element));
      if (!found) return false;
      TF_ASSIGN_OR_RETURN(std::string key, KeyOf(element));
      if (seen_.insert(std::move(key)).second) return true;
    }
  }

  static absl::StatusOr<std::string> KeyOf(const Element& element) {
    const DataType dtype = element.size() == 1 ? element[0].dtype() : DataType::kInvalid;
    if (dtype != DataType::kInt32 && dtype != DataType::kInt64 && dtype != DataType::kString) {
      return errors::InvalidArgument("unique needs one int32, int64 or string component");
    }
    std::string key = absl::StrCat(element[0].shape());
    for (int64_t i = 0; i < element[0].num_elements(); ++i) {
      if (dtype == DataType::kString) {
        const std::string& text = element[0].data<std::string>()[i];
        absl::StrAppend(&key, text.size(), ":", text);
      } else {
        absl::StrAppend(&key, element[0].IntAt(i), ",");
      }
    }
    return key;
  }

  const CursorPtr input_;
  absl::flat_hash_set<std::string> seen_;
};

template <typename C>
absl::Status ThinnedDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  return SetDataset(ctx, MakeDataset<C>(input->traits().Then(kUnknownCardinality), input));
}
REGISTER_KERNEL("ExperimentalIgnoreErrorsDataset", kCpu, ThinnedDataset<IgnoreErrorsCursor>);
REGISTER_KERNEL("ExperimentalUniqueDataset", kCpu, ThinnedDataset<UniqueCursor>);

}  // namespace
}  // namespace headrace::data
