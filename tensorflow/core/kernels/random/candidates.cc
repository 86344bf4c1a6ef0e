// Draws classes for sampled losses.

#include <limits>
#include <mutex>
#include <numeric>
#include <unordered_map>

#include "tensorflow/core/kernels/random/class_distribution.h"
#include "tensorflow/core/kernels/random/random_source.h"

namespace headrace {
namespace {

using Places = std::unordered_map<int64_t, int64_t>;  // Of classes among the candidates.

class CandidateSamplerKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device&) override {
    source_.Init(node);
    unique_ = node.attr<bool>("unique");
    range_ = node.attr<int64_t>("range_max");
    if (unique_ && node.attr<int64_t>("num_sampled") > range_) {
      return errors::InvalidArgument("Sampler's range is too small: cannot draw ",
                                     node.attr<int64_t>("num_sampled"), " unique classes of ",
                                     range_);
    }
    TF_ASSIGN_OR_RETURN(distribution_, ClassDistribution::FromNode(node));
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    const absl::Span<const int64_t> true_classes = ctx.input(0).flat<int64_t>();
    for (const int64_t id : true_classes) {
      if (id < 0 || id >= range_) {
        return errors::InvalidArgument("The true class ", id, " is not in [0, ", range_, ")");
      }
    }
    TF_ASSIGN_OR_RETURN(Tensor* sampled, ctx.AllocateOutput(0));
    TF_ASSIGN_OR_RETURN(Tensor* true_counts, ctx.AllocateOutput(1));
    TF_ASSIGN_OR_RETURN(Tensor* sampled_counts, ctx.AllocateOutput(2));
    const int64_t n = sampled->num_elements();
    PhiloxReader random(source_.Reserve(ctx, 2 * kBlocksPerOutput * n));

    const std::lock_guard lock(mutex_);
    TF_ASSIGN_OR_RETURN(const int64_t tries, Draw(random, sampled->mutable_flat<int64_t>()));
    const auto expected_count = [&](int64_t id) {
      const double p = distribution_->Probability(id);
      return static_cast<float>(tries == n ? p * n : -std::expm1(tries * std::log1p(-p)));
    };
    std::transform(true_classes.begin(), true_classes.end(), true_counts->mutable_data<float>(),
                   expected_count);
    std::transform(sampled->data<int64_t>(), sampled->data<int64_t>() + n,
                   sampled_counts->mutable_data<float>(), expected_count);
    for (const int64_t id : true_classes) distribution_->Observe(id);
    return absl::OkStatus();
  }

 private:
  // Returns the number of tries that it took.
  absl::StatusOr<int64_t> Draw(PhiloxReader& random, absl::Span<int64_t> sampled) const {
    const int64_t most_tries = 1'000'000 + 1000 * sampled.size();
    Places seen;
    if (unique_) seen.reserve(sampled.size());
    int64_t tries = 0;
    for (int64_t found = 0; found < sampled.size(); ++tries) {
      if (tries == most_tries) {
        return errors::InvalidArgument("Only ", found, " of ", sampled.size(),
                                       " unique classes came up in ", tries, " tries");
      }
      const int64_t id = distribution_->Draw(random);
      if (!unique_ || seen.emplace(id, found).second) sampled[found++] = id;
    }
    return tries;
  }

  RandomSource source_;
  bool unique_ = false;
  int64_t range_ = 0;
  std::mutex mutex_;
  std::unique_ptr<ClassDistribution> distribution_;  // Guarded by mutex_.
};
REGISTER_KERNEL("UniformCandidateSampler", kCpu, MakeKernel<CandidateSamplerKernel>);
REGISTER_KERNEL("LogUniformCandidateSampler", kCpu, MakeKernel<CandidateSamplerKernel>);
REGISTER_KERNEL("LearnedUnigramCandidateSampler", kCpu, MakeKernel<CandidateSamplerKernel>);
REGISTER_KERNEL("FixedUnigramCandidateSampler", kCpu, MakeKernel<CandidateSamplerKernel>);

absl::Status AllCandidates(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* sampled, ctx.AllocateOutput(0));
  const absl::Span<int64_t> ids = sampled->mutable_flat<int64_t>();
  std::iota(ids.begin(), ids.end(), int64_t{0});
  for (const int i : {1, 2}) {
    TF_ASSIGN_OR_RETURN(Tensor* counts, ctx.AllocateOutput(i));
    std::fill_n(counts->mutable_data<float>(), counts->num_elements(), 1);
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("AllCandidateSampler", kCpu, AllCandidates);

absl::Status ComputeAccidentalHits(KernelContext& ctx) {
  const Tensor& true_classes = ctx.input(0);
  const Tensor& sampled = ctx.input(1);
  Places places;
  for (int64_t i = 0; i < sampled.num_elements(); ++i) places[sampled.IntAt(i)] = i;
  std::vector<int32_t> rows;
  std::vector<int64_t> hits;
  for (int64_t i = 0; i < true_classes.num_elements(); ++i) {
    if (const auto found = places.find(true_classes.IntAt(i)); found != places.end()) {
      rows.push_back(static_cast<int32_t>(i / true_classes.dim(1)));
      hits.push_back(found->second);
    }
  }
  ctx.SetOutput(0, Tensor::Vector(rows));
  ctx.SetOutput(1, Tensor::Vector(hits));
  ctx.SetOutput(2, Tensor::Vector(std::vector(hits.size(), std::numeric_limits<float>::lowest())));
  return absl::OkStatus();
}
REGISTER_KERNEL("ComputeAccidentalHits", kCpu, ComputeAccidentalHits);

}  // namespace
}  // namespace headrace
