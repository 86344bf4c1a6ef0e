// Datasets that draw random numbers. Which words of Philox they use is part of what a seed means.
#include <deque>
#include <random>

#include "tensorflow/core/kernels/data/dataset.h"
#include "tensorflow/core/kernels/random/philox.h"

namespace headrace::data {
namespace {

// Two zeros mean "unseeded".
Philox ReadSeeds(const KernelContext& ctx) {
  Philox seeds;
  seeds.key = IntInput(ctx, "seed");
  seeds.stream = IntInput(ctx, "seed2");
  return seeds;
}

bool IsSeeded(const Philox& seeds) { return seeds.key != 0 || seeds.stream != 0; }

Philox OrEntropy(const Philox& seeds) {
  if (IsSeeded(seeds)) return seeds;
  std::random_device entropy;
  return {Philox::Join(entropy(), entropy()), Philox::Join(entropy(), entropy())};
}

class RandomCursor final : public Cursor {
 public:
  RandomCursor(const Scope& scope, const Philox& seeds)
      : Cursor(scope), random_(OrEntropy(seeds)) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    element.push_back(Tensor::Scalar<int64_t>(random_.Word()));
    return true;
  }

  PhiloxReader random_;
};

absl::Status RandomDataset(KernelContext& ctx) {
  return SetDataset(ctx, MakeDataset<RandomCursor>({kInfinite, 1}, ReadSeeds(ctx)));
}
REGISTER_KERNEL("ExperimentalRandomDataset", kCpu, RandomDataset);

struct Shuffle {
  DatasetPtr input;
  int64_t buffer_size;
  Philox seeds;

  Traits traits() const {
    // The buffer is filled once a pass, so this adds to the effort. Multiplying would overstate it.
    Traits result = input->traits().Then(input->cardinality(), 1);
    const bool is_short = input->cardinality() >= 0 && input->cardinality() < buffer_size;
    const auto filling = static_cast<double>(is_short ? input->cardinality() : buffer_size);
    result.effort *= std::max(filling / 1024, 1.0);
    return result;
  }
};

class ShuffleCursor final : public Cursor {
 public:
  ShuffleCursor(const Scope& scope, const Shuffle& shuffle, std::shared_ptr<PhiloxReader> random)
      : Cursor(scope),
        input_(shuffle.input->Open(scope)),
        buffer_size_(shuffle.buffer_size),
        random_(std::move(random)) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    while (input_ != nullptr && buffer_.size() < buffer_size_) {
      TF_ASSIGN_OR_RETURN(const bool found, input_->Next(element));
      found ? buffer_.push_back(std::move(element)) : input_.reset();
    }
    if (buffer_.empty()) return false;
    buffer_.front().swap(buffer_[random_->Word() % buffer_.size()]);
    element = std::move(buffer_.front());
    buffer_.pop_front();
    return true;
  }

  CursorPtr input_;
  const size_t buffer_size_;
  const std::shared_ptr<PhiloxReader> random_;
  std::deque<Element> buffer_;
};

// All passes draw on one stream.
DatasetPtr MakeShuffleAndRepeat(const Shuffle& shuffle, int64_t count) {
  const auto repeated = [shuffle, count](const Philox& seeds) {
    const auto random = std::make_shared<PhiloxReader>(seeds);
    return MakeRepeatDataset(MakeDataset<ShuffleCursor>(shuffle.traits(), shuffle, random), count);
  };
  return std::make_shared<Dataset>(repeated({})->traits(), [shuffle, repeated](const Scope& scope) {
    return repeated(OrEntropy(shuffle.seeds))->Open(scope);
  });
}

// Each pass of a pipeline takes the next two words of the seeds' stream as its own seeds.
class ReshuffledDataset final : public Dataset {
 public:
  ReshuffledDataset(const Shuffle& shuffle, const std::string& name)
      : Dataset(shuffle.traits(),
                [shuffle, name](const Scope& scope) {
                  const Philox seeds = SeedsOfNextPass(*scope.pipeline, shuffle.seeds, name);
                  return std::make_unique<ShuffleCursor>(scope, shuffle,
                                                         std::make_shared<PhiloxReader>(seeds));
                }),
        shuffle_(shuffle) {}

  // TensorFlow fuses the two, and a seed gives another order when they are fused.
  DatasetPtr Repeated(int64_t count) const override {
    return MakeShuffleAndRepeat(shuffle_, count);
  }

 private:
  static Philox SeedsOfNextPass(Pipeline& pipeline, const Philox& seeds, const std::string& name) {
    if (!IsSeeded(seeds)) return OrEntropy(seeds);
    const int64_t pass = pipeline.CountPass(absl::StrCat(name, " ", seeds.key, " ", seeds.stream));
    const Philox::Block words = seeds.Skip(pass / 2).Generate();
    return {words[pass % 2 * 2], words[pass % 2 * 2 + 1]};
  }

  const Shuffle shuffle_;
};

absl::StatusOr<Shuffle> ReadShuffle(const KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  TF_ASSIGN_OR_RETURN(const int64_t buffer_size, PositiveInput(ctx, "buffer_size"));
  return Shuffle{input, buffer_size, ReadSeeds(ctx)};
}

absl::Status ShuffleDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Shuffle shuffle, ReadShuffle(ctx));
  if (ctx.attr<bool>("reshuffle_each_iteration")) {
    return SetDataset(ctx, std::make_shared<ReshuffledDataset>(shuffle, ctx.node().name()));
  }
  shuffle.seeds = OrEntropy(shuffle.seeds);
  return SetDataset(ctx, MakeShuffleAndRepeat(shuffle, 1));
}
REGISTER_KERNEL("ShuffleDataset", kCpu, ShuffleDataset);

absl::Status ShuffleAndRepeatDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Shuffle shuffle, ReadShuffle(ctx));
  return SetDataset(ctx, MakeShuffleAndRepeat(shuffle, IntInput(ctx, "count")));
}
REGISTER_KERNEL("ShuffleAndRepeatDataset", kCpu, ShuffleAndRepeatDataset);

}  // namespace
}  // namespace headrace::data
