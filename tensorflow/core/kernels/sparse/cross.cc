// Crossing features.

#include <algorithm>
#include <limits>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/rows/rows.h"
#include "tensorflow/core/kernels/sparse/values.h"
#include "tensorflow/core/lib/hash/fingerprint.h"

namespace headrace {
namespace {

// One input of a cross: row `i` holds the values from `starts[i]` up to `starts[i + 1]`.
struct CrossedFeature {
  Tensor values;
  Tensor starts;

  int64_t rows() const { return starts.num_elements() - 1; }
  int64_t Start(int64_t row) const { return starts.data<int64_t>()[row]; }
  int64_t Count(int64_t row) const { return Start(row + 1) - Start(row); }
};

// A feature whose rows are all empty.
absl::StatusOr<CrossedFeature> EmptyFeature(const KernelContext& ctx, int64_t rows) {
  TF_ASSIGN_OR_RETURN(const int64_t bounds, AddDims(rows, 1));
  TF_ASSIGN_OR_RETURN(Tensor starts, ctx.AllocateTemp(DataType::kInt64, {bounds}));
  std::fill_n(starts.mutable_data<int64_t>(), bounds, 0);
  return CrossedFeature{Tensor(), std::move(starts)};
}

absl::StatusOr<std::vector<CrossedFeature>> ReadCrossedFeatures(const KernelContext& ctx) {
  const int count = ctx.node().InputRange("indices").size();
  std::vector<CrossedFeature> features;
  for (int i = 0; i < count; ++i) {
    TF_ASSIGN_OR_RETURN(const Sparse sparse,
                        ReadSparse(ctx.input(i), ctx.input(count + i), ctx.input(2 * count + i)));
    TF_ASSIGN_OR_RETURN(features.emplace_back(), EmptyFeature(ctx, sparse.shape.dim(0)));
    CrossedFeature& feature = features.back();
    TF_ASSIGN_OR_RETURN(feature.values, PickedValues(ctx, sparse.values, sparse.indices.Order()));
    const absl::Span<int64_t> starts = feature.starts.mutable_flat<int64_t>();
    for (int64_t k = 0; k < sparse.indices.count(); ++k) ++starts[sparse.indices[k][0] + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
  }
  for (int i = 3 * count; i < ctx.num_inputs(); ++i) {
    const Tensor& dense = ctx.input(i);
    TF_ASSIGN_OR_RETURN(features.emplace_back(), EmptyFeature(ctx, dense.dim(0)));
    features.back().values = dense;
    auto* starts = features.back().starts.mutable_data<int64_t>();
    for (int64_t row = 0; row <= dense.dim(0); ++row) starts[row] = row * dense.dim(1);
  }
  for (const CrossedFeature& feature : features) {
    if (feature.rows() == features[0].rows()) continue;
    return errors::InvalidArgument("Expected batch size ", features[0].rows(), " got ",
                                   feature.rows());
  }
  return features;
}

using HashCombiner = uint64_t (*)(uint64_t hash, uint64_t value);

// Combines the value at `picks[i]` of each feature.
uint64_t HashedCross(const std::vector<CrossedFeature>& features, const Dims& picks, uint64_t hash,
                     HashCombiner combine) {
  for (size_t i = 0; i < features.size(); ++i) {
    const Tensor& values = features[i].values;
    hash = combine(hash, values.dtype() == DataType::kString
                             ? Fingerprint64(values.data<std::string>()[picks[i]])
                             : values.data<uint64_t>()[picks[i]]);
  }
  return hash;
}

std::string JoinedCross(const std::vector<CrossedFeature>& features, const Dims& picks) {
  std::string text;
  for (size_t i = 0; i < features.size(); ++i) {
    const Tensor& values = features[i].values;
    if (i > 0) text += "_X_";
    text += values.dtype() == DataType::kString ? values.data<std::string>()[picks[i]]
                                                : absl::StrCat(values.IntAt(picks[i]));
  }
  return text;
}

absl::Status CrossFeatures(KernelContext& ctx, uint64_t key, HashCombiner combine) {
  TF_ASSIGN_OR_RETURN(const std::vector<CrossedFeature> features, ReadCrossedFeatures(ctx));
  const int64_t rows = features.empty() ? 0 : features[0].rows();
  Positions counts(rows, 1);
  int64_t total = 0;
  int64_t widest = 0;
  for (int64_t row = 0; row < rows; ++row) {
    for (const CrossedFeature& feature : features) {
      TF_ASSIGN_OR_RETURN(counts[row], MultiplyDims(counts[row], feature.Count(row)));
    }
    TF_ASSIGN_OR_RETURN(total, AddDims(total, counts[row]));
    widest = std::max(widest, counts[row]);
  }
  TF_ASSIGN_OR_RETURN(Tensor* const indices, ctx.AllocateOutput(0, {total, 2}));
  TF_ASSIGN_OR_RETURN(Tensor* const values, ctx.AllocateOutput(1, {total}));
  const int64_t buckets = ctx.attr<int64_t>("num_buckets");
  const uint64_t modulus = buckets > 0 ? buckets : std::numeric_limits<int64_t>::max();
  Dims picks(features.size());
  for (int64_t row = 0, entry = 0; row < rows; ++row) {
    for (size_t i = 0; i < picks.size(); ++i) picks[i] = features[i].Start(row);
    for (int64_t column = 0; column < counts[row]; ++column, ++entry) {
      indices->mutable_data<int64_t>()[2 * entry] = row;
      indices->mutable_data<int64_t>()[2 * entry + 1] = column;
      if (values->dtype() == DataType::kString) {
        values->mutable_data<std::string>()[entry] = JoinedCross(features, picks);
      } else {
        values->mutable_data<uint64_t>()[entry] =
            HashedCross(features, picks, key, combine) % modulus;
      }
      // The last feature turns fastest.
      for (size_t i = picks.size(); i-- > 0 && ++picks[i] == features[i].Start(row + 1);) {
        picks[i] = features[i].Start(row);
      }
    }
  }
  return SetIntVectorOutput(ctx, 2, {rows, widest});
}

absl::Status SparseCross(KernelContext& ctx) {
  return CrossFeatures(ctx, ctx.attr<int64_t>("hash_key"), CombineFingerprints);
}
REGISTER_KERNEL("SparseCross", kCpu, SparseCross);

// Trained weights lie in the buckets that these constants choose.
absl::Status SparseFeatureCross(KernelContext& ctx) {
  return CrossFeatures(ctx, 0xDECAFCAFFE, [](uint64_t hash, uint64_t value) -> uint64_t {
    const uint64_t high = static_cast<int64_t>(hash) >> 4;  // The sign spreads.
    return hash ^ (value + 0x9e3779b97f4a7800 + (hash << 10) + high);
  });
}
REGISTER_KERNEL("SparseFeatureCross", kCpu, SparseFeatureCross);

}  // namespace
}  // namespace headrace
