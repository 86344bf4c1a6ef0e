// Datasets with an element for each of their input's: mapped, or only made earlier.
#include "absl/algorithm/container.h"
#include "tensorflow/core/kernels/data/batches.h"
#include "tensorflow/core/kernels/data/read_ahead.h"

namespace headrace::data {
namespace {

// A function that fails with OutOfRange, as by reading an iterator to its end, ends the dataset.
absl::StatusOr<bool> EndOrFailure(const absl::Status& status, bool preserves_cardinality) {
  if (!absl::IsOutOfRange(status)) return status;
  if (!preserves_cardinality) return false;
  return errors::InvalidArgument("Function invocation produced OutOfRangeError: ",
                                 status.message());
}

struct Mapping {
  DatasetPtr input;
  ClosurePtr function;
  bool preserves_cardinality;

  Traits traits() const { return input->traits().Then(input->cardinality()); }
};

absl::StatusOr<Mapping> ReadMapping(const KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  TF_ASSIGN_OR_RETURN(const ClosurePtr function, ReadClosure(ctx, "f", "other_arguments"));
  return Mapping{input, function, ctx.attr<bool>("preserve_cardinality")};
}

// The function takes the state before the element, and returns the next state before its result.
class MapCursor final : public Cursor {
 public:
  MapCursor(const Scope& scope, const Mapping& mapping, Element state)
      : Cursor(scope),
        input_(mapping.input->Open(scope)),
        function_(scope, mapping.function),
        preserves_cardinality_(mapping.preserves_cardinality),
        state_(std::move(state)) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    TF_ASSIGN_OR_RETURN(const bool found, input_->Next(element));
    if (!found) return false;
    element.insert(element.begin(), state_.begin(), state_.end());
    absl::StatusOr<Element> results = function_(std::move(element));
    if (!results.ok()) return EndOrFailure(results.status(), preserves_cardinality_);
    element = *std::move(results);
    if (element.size() < state_.size()) {
      return errors::InvalidArgument("The function returns fewer tensors than its state has");
    }
    const auto state_end = element.begin() + static_cast<int64_t>(state_.size());
    std::move(element.begin(), state_end, state_.begin());
    element.erase(element.begin(), state_end);
    return true;
  }

  const CursorPtr input_;
  const BoundFunction function_;
  const bool preserves_cardinality_;
  Element state_;
};

absl::Status MapDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Mapping mapping, ReadMapping(ctx));
  return SetDataset(ctx, MakeDataset<MapCursor>(mapping.traits(), mapping, Element()));
}
REGISTER_KERNEL("MapDataset", kCpu, MapDataset);

absl::Status ScanDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Mapping mapping, ReadMapping(ctx));
  TF_ASSIGN_OR_RETURN(const Element state, RetainInputs(ctx, "initial_state"));
  return SetDataset(ctx, MakeDataset<MapCursor>(mapping.traits(), mapping, state));
}
REGISTER_KERNEL("ExperimentalScanDataset", kCpu, ScanDataset);

class ParallelMapCursor final : public Cursor {
 public:
  ParallelMapCursor(const Scope& scope, const Mapping& mapping, int64_t calls, bool is_sloppy)
      : Cursor(scope),
        results_(scope, mapping.input, {calls, mapping.function, is_sloppy, nullptr}),
        preserves_cardinality_(mapping.preserves_cardinality) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    absl::StatusOr<bool> found = results_.Next(element);
    return found.ok() ? found : EndOrFailure(found.status(), preserves_cardinality_);
  }
  bool HasBuffered() override { return results_.IsReady(); }

  ReadAhead results_;
  const bool preserves_cardinality_;
};

absl::StatusOr<DatasetPtr> MakeParallelMap(const KernelContext& ctx, bool is_sloppy) {
  TF_ASSIGN_OR_RETURN(const Mapping mapping, ReadMapping(ctx));
  TF_ASSIGN_OR_RETURN(const int64_t calls, PositiveOrAutotuneInput(ctx, "num_parallel_calls"));
  return MakeDataset<ParallelMapCursor>(mapping.traits(), mapping, calls, is_sloppy);
}

absl::Status ParallelMapDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr mapped, MakeParallelMap(ctx, ctx.attr<bool>("sloppy")));
  return SetDataset(ctx, mapped);
}
REGISTER_KERNEL("ParallelMapDataset", kCpu, ParallelMapDataset);

absl::Status MapAndBatchDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr mapped, MakeParallelMap(ctx, false));
  return SetBatchDataset(ctx, mapped);
}
REGISTER_KERNEL("ExperimentalMapAndBatchDataset", kCpu, MapAndBatchDataset);

absl::Status PrefetchDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  if (IntInput(ctx, "buffer_size") == 0) return SameDataset(ctx);
  ReadAhead::Options options;
  TF_ASSIGN_OR_RETURN(options.size, PositiveOrAutotuneInput(ctx, "buffer_size"));
  const Traits traits = input->traits().Then(input->cardinality());
  return SetDataset(ctx, MakeDataset<ReadAhead>(traits, input, options));
}
REGISTER_KERNEL("PrefetchDataset", kCpu, PrefetchDataset);

// Input 0, read in a scope that `change` has altered.
absl::Status SetRescopedDataset(KernelContext& ctx, const std::function<void(Scope&)>& change) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  const auto open = [input, change](Scope scope) {
    change(scope);
    return input->Open(scope);
  };
  return SetDataset(ctx,
                    std::make_shared<Dataset>(input->traits().Then(input->cardinality(), 1), open));
}

absl::Status OptimizeDataset(KernelContext& ctx) {
  const bool is_sloppy = absl::c_linear_search(ctx.input(1).flat<std::string>(), "make_sloppy");
  return SetRescopedDataset(ctx, [is_sloppy](Scope& scope) { scope.is_sloppy |= is_sloppy; });
}
REGISTER_KERNEL("OptimizeDataset", kCpu, OptimizeDataset);

absl::Status PrivateThreadPoolDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const int64_t threads, PositiveInput(ctx, "num_threads"));
  return SetRescopedDataset(
      ctx, [threads](Scope& scope) { scope.most_threads = std::min(scope.most_threads, threads); });
}
REGISTER_KERNEL("ExperimentalPrivateThreadPoolDataset", kCpu, PrivateThreadPoolDataset);

REGISTER_KERNEL("ModelDataset", kCpu, SameDataset);
REGISTER_KERNEL("ExperimentalMaxIntraOpParallelismDataset", kCpu, SameDataset);

}  // namespace
}  // namespace headrace::data
