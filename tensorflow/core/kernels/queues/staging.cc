// Staging areas. The plain kind is the keyed kind with keys that count up.

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>

#include "tensorflow/core/kernels/resources/handles.h"
#include "tensorflow/core/kernels/resources/monitor.h"

namespace headrace {
namespace {

// Which tuple a read is about: the one with a key, or else the one at a position in key order.
struct StagedRead {
  std::optional<int64_t> key;
  int64_t position = 0;
  Dims indices;
  bool removes = true;
  int first_output = 0;  // 1 if the key is an output too.
};

class StagingArea final : public Monitor {
 public:
  static absl::StatusOr<std::shared_ptr<StagingArea>> Of(KernelContext& ctx) {
    const auto& name = ctx.attr<std::string>("shared_name");
    return ctx.device().resources().LookUpOrCreate<StagingArea>(
        ctx.attr<std::string>("container"), name.empty() ? ctx.node().name() : name,
        [&] { return std::shared_ptr<Resource>(std::make_shared<StagingArea>(ctx.node())); });
  }

  explicit StagingArea(const NodeInfo& node)
      : capacity_(node.attr<int64_t>("capacity")),
        memory_limit_(node.attr<int64_t>("memory_limit")) {}

  // `parts` is as long as a whole tuple, with no value where this put has nothing to give.
  absl::Status Put(Step& step, std::optional<int64_t> key, std::vector<Tensor> parts,
                   const AsyncKernel::Done& done) {
    int64_t bytes = 0;
    for (const Tensor& part : parts) bytes += BytesOf(part);
    if (memory_limit_ > 0 && bytes > memory_limit_) {
      return errors::ResourceExhausted("Attempted to insert tensors with combined size of ", bytes,
                                       " bytes into a staging area whose memory limit is ",
                                       memory_limit_);
    }
    const auto attempt = [this, key, bytes, parts = std::move(parts)]() -> Outcome {
      if (capacity_ > 0 && static_cast<int64_t>(complete_.size()) >= capacity_) return std::nullopt;
      if (memory_limit_ > 0 && bytes_ + bytes > memory_limit_) return std::nullopt;
      TF_RETURN_IF_ERROR(Store(key ? *key : next_key_++, parts));
      bytes_ += bytes;
      return absl::OkStatus();
    };
    Await(step.cancellation(), {key ? Line::kNone : Line::kProducers, attempt, done});
    return absl::OkStatus();
  }

  void Read(KernelContext& ctx, StagedRead read, const AsyncKernel::Done& done) {
    const auto attempt = [this, &ctx, read = std::move(read)]() -> Outcome {
      if (read.position >= static_cast<int64_t>(complete_.size())) return std::nullopt;
      const auto entry =
          read.key ? complete_.find(*read.key) : std::next(complete_.begin(), read.position);
      if (entry == complete_.end()) return std::nullopt;
      return Yield(ctx, read, entry);
    };
    Await(ctx.step().cancellation(), {Line::kNone, attempt, done});
  }

  int32_t Count(bool complete) {
    size_t count = 0;
    Update([&] { count = (complete ? complete_ : incomplete_).size(); });
    return static_cast<int32_t>(count);
  }

  void Clear() {
    Update([&] {
      complete_.clear();
      incomplete_.clear();
      bytes_ = 0;
    });
  }

 private:
  using Tuples = std::map<int64_t, std::vector<Tensor>>;

  static bool IsThere(const Tensor& part) { return part.has_value(); }

  static int64_t BytesOf(const Tensor& part) {
    if (!part.has_value()) return 0;
    int64_t bytes = part.num_bytes();
    if (part.dtype() != DataType::kString) return bytes;
    for (const auto& text : part.flat<std::string>()) bytes += static_cast<int64_t>(text.size());
    return bytes;
  }

  absl::Status Store(int64_t key, const std::vector<Tensor>& parts) {
    if (complete_.count(key) > 0) return errors::InvalidArgument("The key ", key, " is in use");
    std::vector<Tensor>& tuple = incomplete_.try_emplace(key, parts.size()).first->second;
    if (tuple.size() != parts.size()) {
      return errors::InvalidArgument("The key ", key, " has a tuple of another length");
    }
    for (size_t i = 0; i < parts.size(); ++i) {
      if (parts[i].has_value() && tuple[i].has_value()) {
        return errors::InvalidArgument("The tensor for index ", i, " of key ", key,
                                       " was already initialized");
      }
    }
    for (size_t i = 0; i < parts.size(); ++i) {
      if (parts[i].has_value()) tuple[i] = parts[i];
    }
    if (std::all_of(tuple.begin(), tuple.end(), IsThere))
      complete_.insert(incomplete_.extract(key));
    return absl::OkStatus();
  }

  absl::Status Yield(KernelContext& ctx, const StagedRead& read, Tuples::iterator entry) {
    auto& [key, tuple] = *entry;
    int output = read.first_output;
    for (const int64_t index : read.indices) {
      if (index >= static_cast<int64_t>(tuple.size()) || !tuple[index].has_value()) {
        return errors::InvalidArgument("The tensor at index ", index, " of key ", key,
                                       " does not exist, or has already been removed");
      }
      if (tuple[index].dtype() != ctx.output_type(output)) {
        return errors::InvalidArgument("The tensor at index ", index, " is ", tuple[index].dtype(),
                                       ", not ", ctx.output_type(output));
      }
      ctx.SetOutput(output++, tuple[index]);
    }
    if (read.first_output > 0) ctx.SetOutput(0, Tensor::Scalar(key));
    if (!read.removes) return absl::OkStatus();
    for (const int64_t index : read.indices) {
      bytes_ -= BytesOf(tuple[index]);
      tuple[index].Clear();
    }
    if (std::none_of(tuple.begin(), tuple.end(), IsThere)) complete_.erase(entry);
    return absl::OkStatus();
  }

  const int64_t capacity_;
  const int64_t memory_limit_;
  Tuples complete_;
  Tuples incomplete_;
  int64_t bytes_ = 0;
  int64_t next_key_ = 0;
};

Dims EveryStagedIndex(int count) {
  Dims indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

absl::StatusOr<Dims> StagedIndices(const Tensor& tensor, int count) {
  Dims indices = tensor.ToInts();
  if (tensor.num_elements() != count || (count > 0 && indices[0] < 0) ||
      std::adjacent_find(indices.begin(), indices.end(), std::greater_equal<>()) != indices.end()) {
    return errors::InvalidArgument("indices must be ", count, " increasing positions, but are ",
                                   FormatDims(indices));
  }
  return indices;
}

absl::Status PutStaged(KernelContext& ctx, std::optional<int64_t> key, const Dims& indices,
                       const AsyncKernel::Done& done) {
  TF_ASSIGN_OR_RETURN(const auto area, StagingArea::Of(ctx));
  std::vector<Tensor> parts(ctx.attr<DataTypes>("dtypes").size());
  int input = ctx.node().InputRange("values").begin;
  for (const int64_t index : indices) {
    if (index >= static_cast<int64_t>(parts.size())) {
      return errors::InvalidArgument("The index ", index, " is not in [0, ", parts.size(), ")");
    }
    TF_ASSIGN_OR_RETURN(parts[index], SnapshotOfInput(ctx, input++));
  }
  return area->Put(ctx.step(), key, std::move(parts), done);
}

absl::Status ReadStaged(KernelContext& ctx, StagedRead read, const AsyncKernel::Done& done) {
  TF_ASSIGN_OR_RETURN(const auto area, StagingArea::Of(ctx));
  area->Read(ctx, std::move(read), done);
  return absl::OkStatus();
}

absl::Status StartStage(KernelContext& ctx, const AsyncKernel::Done& done) {
  return PutStaged(ctx, std::nullopt, EveryStagedIndex(ctx.num_inputs()), done);
}
REGISTER_KERNEL("Stage", kCpu, MakeKernel<StartsKernel<StartStage>>);

absl::Status StartUnstage(KernelContext& ctx, const AsyncKernel::Done& done) {
  return ReadStaged(ctx, {std::nullopt, 0, EveryStagedIndex(ctx.num_outputs())}, done);
}
REGISTER_KERNEL("Unstage", kCpu, MakeKernel<StartsKernel<StartUnstage>>);

absl::Status StartStagePeek(KernelContext& ctx, const AsyncKernel::Done& done) {
  const int64_t index = ctx.input(0).IntAt(0);
  if (index < 0) return errors::InvalidArgument("index = ", index, " is negative");
  return ReadStaged(ctx, {std::nullopt, index, EveryStagedIndex(ctx.num_outputs()), false}, done);
}
REGISTER_KERNEL("StagePeek", kCpu, MakeKernel<StartsKernel<StartStagePeek>>);

absl::Status StartMapStage(KernelContext& ctx, const AsyncKernel::Done& done) {
  TF_ASSIGN_OR_RETURN(const Dims indices, StagedIndices(ctx.input(1), ctx.num_inputs() - 2));
  return PutStaged(ctx, ctx.input(0).IntAt(0), indices, done);
}

template <bool kRemoves>
absl::Status StartMapRead(KernelContext& ctx, const AsyncKernel::Done& done) {
  TF_ASSIGN_OR_RETURN(const Dims indices, StagedIndices(ctx.input(1), ctx.num_outputs()));
  return ReadStaged(ctx, {ctx.input(0).IntAt(0), 0, indices, kRemoves}, done);
}

absl::Status StartMapUnstageNoKey(KernelContext& ctx, const AsyncKernel::Done& done) {
  TF_ASSIGN_OR_RETURN(const Dims indices, StagedIndices(ctx.input(0), ctx.num_outputs() - 1));
  return ReadStaged(ctx, {std::nullopt, 0, indices, true, 1}, done);
}

template <bool kComplete>
absl::Status CountStaged(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const auto area, StagingArea::Of(ctx));
  ctx.SetOutput(0, Tensor::Scalar(area->Count(kComplete)));
  return absl::OkStatus();
}
REGISTER_KERNEL("StageSize", kCpu, CountStaged<true>);

absl::Status ClearStaged(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const auto area, StagingArea::Of(ctx));
  area->Clear();
  return absl::OkStatus();
}
REGISTER_KERNEL("StageClear", kCpu, ClearStaged);

#define REGISTER_MAP_KERNELS(op, ...)     \
  REGISTER_KERNEL(op, kCpu, __VA_ARGS__); \
  REGISTER_KERNEL("Ordered" op, kCpu, __VA_ARGS__)
REGISTER_MAP_KERNELS("MapStage", MakeKernel<StartsKernel<StartMapStage>>);
REGISTER_MAP_KERNELS("MapPeek", MakeKernel<StartsKernel<StartMapRead<false>>>);
REGISTER_MAP_KERNELS("MapUnstage", MakeKernel<StartsKernel<StartMapRead<true>>>);
REGISTER_MAP_KERNELS("MapUnstageNoKey", MakeKernel<StartsKernel<StartMapUnstageNoKey>>);
REGISTER_MAP_KERNELS("MapSize", CountStaged<true>);
REGISTER_MAP_KERNELS("MapIncompleteSize", CountStaged<false>);
REGISTER_MAP_KERNELS("MapClear", ClearStaged);
#undef REGISTER_MAP_KERNELS

}  // namespace
}  // namespace headrace
