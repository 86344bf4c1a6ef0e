#include "tensorflow/core/kernels/random/class_distribution.h"

#include "absl/numeric/bits.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "tensorflow/core/lib/io/line_reader.h"

namespace headrace {
namespace {

class UniformClasses final : public ClassDistribution {
 public:
  explicit UniformClasses(int64_t range) : range_(range) {}

  int64_t Draw(PhiloxReader& random) const override { return random.LongWord() % range_; }
  double Probability(int64_t) const override { return 1.0 / range_; }

 private:
  const int64_t range_;
};

class LogUniformClasses final : public ClassDistribution {
 public:
  explicit LogUniformClasses(int64_t range) : range_(range), log_range_(std::log1p(range)) {}

  int64_t Draw(PhiloxReader& random) const override {
    return (static_cast<uint64_t>(std::exp(random.Unit() * log_range_)) - 1) % range_;
  }
  double Probability(int64_t id) const override { return std::log1p(1 / (id + 1.0)) / log_range_; }

 private:
  const int64_t range_;
  const double log_range_;
};

// Keeps partial sums in a Fenwick tree, so drawing and learning both take logarithmic time.
class WeightedClasses final : public ClassDistribution {
 public:
  WeightedClasses(const std::vector<double>& weights, bool learns)
      : learns_(learns), weights_(weights.size()), tree_(weights.size() + 1) {
    for (size_t id = 0; id < weights.size(); ++id) Add(id, weights[id]);
  }

  int64_t Draw(PhiloxReader& random) const override {
    while (true) {
      double rest = random.Unit() * total_;
      size_t id = 0;
      for (size_t step = absl::bit_floor(weights_.size()); step > 0; step /= 2) {
        if (id + step < tree_.size() && tree_[id + step] <= rest) rest -= tree_[id += step];
      }
      if (id < weights_.size() && weights_[id] > 0) return id;  // Else rounding went astray.
    }
  }
  double Probability(int64_t id) const override { return weights_[id] / total_; }
  void Observe(int64_t id) override {
    if (learns_) Add(id, 1);
  }

 private:
  void Add(size_t id, double weight) {
    weights_[id] += weight;
    total_ += weight;
    for (size_t i = id + 1; i < tree_.size(); i += i & -i) tree_[i] += weight;
  }

  const bool learns_;
  std::vector<double> weights_;
  std::vector<double> tree_;
  double total_ = 0;
};

// The last comma-separated field of each line that is not blank.
absl::StatusOr<std::vector<float>> ReadVocabulary(const std::string& path) {
  TF_ASSIGN_OR_RETURN(const auto reader, io::LineReader::Open(path));
  std::vector<float> counts;
  for (int64_t number = 1;; ++number) {
    std::string_view line;
    TF_ASSIGN_OR_RETURN(const bool has_line, reader->Next(&line));
    if (!has_line) return counts;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty()) continue;
    if (!absl::SimpleAtof(line.substr(line.rfind(',') + 1), &counts.emplace_back())) {
      return errors::InvalidArgument("Line ", number, " of ", path, " does not end in a number");
    }
  }
}

absl::StatusOr<std::vector<double>> FixedWeights(const NodeInfo& node) {
  const auto& path = node.attr<std::string>("vocab_file");
  auto counts = node.attr<std::vector<float>>("unigrams");
  if (path.empty() == counts.empty()) {
    return errors::InvalidArgument("Must provide either vocab_file or unigrams, but not both");
  }
  if (!path.empty()) {
    TF_ASSIGN_OR_RETURN(counts, ReadVocabulary(path));
  }
  const int64_t reserved = node.attr<int64_t>("num_reserved_ids");
  if (reserved < 0) return errors::InvalidArgument("num_reserved_ids = ", reserved, " is negative");
  const uint64_t classes = reserved + counts.size();
  const uint64_t shards = node.attr<int64_t>("num_shards");
  const uint64_t shard = node.attr<int64_t>("shard");
  const uint64_t kept = shard < std::min(shards, classes) ? (classes - shard - 1) / shards + 1 : 0;
  if (kept != node.attr<int64_t>("range_max")) {
    return errors::InvalidArgument("range_max is ", node.attr<int64_t>("range_max"),
                                   " but must be equal to the number of weights, ", kept);
  }
  const double distortion = node.attr<float>("distortion");
  std::vector<double> weights(kept);
  double total = 0;
  for (uint64_t i = 0; i < kept; ++i) {
    const uint64_t id = shard + i * shards;
    if (id < reserved) continue;
    const double count = counts[id - reserved];
    if (count < 0) return errors::InvalidArgument("Class ", id, " has a negative weight: ", count);
    total += weights[i] = std::pow(count, distortion);
  }
  if (!(total > 0) || std::isinf(total)) {
    return errors::InvalidArgument("The weights must have a positive, finite sum, not ", total);
  }
  return weights;
}

}  // namespace

absl::StatusOr<std::unique_ptr<ClassDistribution>> ClassDistribution::FromNode(
    const NodeInfo& node) {
  const std::string& op = node.op().name;
  const int64_t range = node.attr<int64_t>("range_max");
  if (op == "UniformCandidateSampler") return std::make_unique<UniformClasses>(range);
  if (op == "LogUniformCandidateSampler") return std::make_unique<LogUniformClasses>(range);
  if (op == "LearnedUnigramCandidateSampler") {
    return std::make_unique<WeightedClasses>(std::vector<double>(range, 1), true);
  }
  TF_ASSIGN_OR_RETURN(const std::vector<double> weights, FixedWeights(node));
  return std::make_unique<WeightedClasses>(weights, false);
}

}  // namespace headrace
