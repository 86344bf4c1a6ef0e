// Finds likely labellings of sequences that were trained with the CTC loss.

#include <map>

#include "tensorflow/core/kernels/nn/ctc.h"

namespace headrace::ctc {
namespace {

struct Path {
  Labels labels;
  double score = 0;
};
using Paths = std::vector<Path>;  // Best first.

Paths DecodeGreedily(const Sequence& sequence, bool merge_repeated) {
  Path path;
  for (int64_t t = 0; t < sequence.length(); ++t) {
    const float* logits = sequence.Logits(t);
    const float* best = std::max_element(logits, logits + sequence.classes());
    path.labels.push_back(static_cast<int32_t>(best - logits));
    path.score -= *best;
  }
  if (merge_repeated) MergeRepeats(path.labels);
  path.labels.erase(std::remove(path.labels.begin(), path.labels.end(), sequence.blank()),
                    path.labels.end());
  return {path};
}

// Keeps the likeliest prefixes, each scored over all its alignments with the frames so far.
class BeamSearch {
 public:
  explicit BeamSearch(int64_t width) : width_(width) {}

  // Takes a frame's log-probabilities.
  void Step(const std::vector<float>& log_p) {
    std::vector<Entry> next;
    for (const Entry& entry : beam_) Offer(Stay(entry, log_p), next);
    for (const Entry& entry : beam_) {
      for (int32_t label = 0; label + 1 < log_p.size(); ++label) {
        const double score = Extendable(entry, label) + log_p[label];
        if (!(score > kLogZero) || (next.size() == width_ && score <= next.front().total)) continue;
        const int64_t child = Child(entry.prefix, label);
        if (prefixes_[child].place < 0) Offer({child, kLogZero, score}, next);
      }
    }
    std::sort_heap(next.begin(), next.end(), IsBetter);
    for (const Entry& entry : beam_) prefixes_[entry.prefix].place = -1;
    beam_ = std::move(next);
    for (int64_t i = 0; i < beam_.size(); ++i) prefixes_[beam_[i].prefix].place = i;
  }

  Paths Best(int64_t count) const {
    Paths paths(std::min<int64_t>(count, beam_.size()));
    for (size_t i = 0; i < paths.size(); ++i) {
      for (int64_t p = beam_[i].prefix; p != 0; p = prefixes_[p].parent) {
        paths[i].labels.push_back(prefixes_[p].label);
      }
      std::reverse(paths[i].labels.begin(), paths[i].labels.end());
      paths[i].score = beam_[i].total;
    }
    return paths;
  }

 private:
  // A node of the tree of prefixes, whose root, number 0, is the empty one.
  struct Prefix {
    int64_t parent;
    int32_t label;
    int64_t place;  // In the beam, or -1.
  };

  struct Entry {
    Entry(int64_t id, double blank_score, double label_score)
        : prefix(id), blank(blank_score), label(label_score), total(LogAdd(blank, label)) {}

    int64_t prefix;
    double blank;  // Over the alignments that end in a blank,
    double label;  // and those that end in the prefix's last label.
    double total;
  };

  static bool IsBetter(const Entry& a, const Entry& b) { return a.total > b.total; }

  // A repeat counts as a new label only after a blank.
  double Extendable(const Entry& entry, int32_t label) const {
    return prefixes_[entry.prefix].label == label ? entry.blank : entry.total;
  }

  Entry Stay(const Entry& entry, const std::vector<float>& log_p) const {
    const Prefix& prefix = prefixes_[entry.prefix];
    double label = entry.label;
    if (entry.prefix != 0) {
      const int64_t parent = prefixes_[prefix.parent].place;
      if (parent >= 0) label = LogAdd(label, Extendable(beam_[parent], prefix.label));
      label += log_p[prefix.label];
    }
    return {entry.prefix, entry.total + log_p.back(), label};
  }

  // `heap` has its worst entry in front.
  void Offer(const Entry& entry, std::vector<Entry>& heap) const {
    heap.push_back(entry);
    std::push_heap(heap.begin(), heap.end(), IsBetter);
    if (heap.size() <= width_) return;
    std::pop_heap(heap.begin(), heap.end(), IsBetter);
    heap.pop_back();
  }

  int64_t Child(int64_t parent, int32_t label) {
    const auto [child, is_new] = children_.try_emplace({parent, label}, prefixes_.size());
    if (is_new) prefixes_.push_back({parent, label, -1});
    return child->second;
  }

  const int64_t width_;
  std::vector<Prefix> prefixes_ = {{0, -1, 0}};
  std::map<std::pair<int64_t, int32_t>, int64_t> children_;
  std::vector<Entry> beam_ = {{0, 0, kLogZero}};  // Best first.
};

Paths DecodeByBeam(const Sequence& sequence, int64_t width, int64_t count, bool merge_repeated) {
  BeamSearch search(width);
  std::vector<float> log_p(sequence.length() == 0 ? 0 : sequence.classes());
  for (int64_t t = 0; t < sequence.length(); ++t) {
    sequence.LogProbabilities(t, log_p.data());
    search.Step(log_p);
  }
  Paths paths = search.Best(count);
  for (Path& path : paths) {
    if (merge_repeated) MergeRepeats(path.labels);
  }
  return paths;
}

// Outputs each example's path of that rank, as one sparse tensor.
void SetSparseOutputs(KernelContext& ctx, const std::vector<Paths>& decoded, int rank) {
  std::vector<int64_t> indices;
  std::vector<int64_t> values;
  int64_t longest = 0;
  for (int64_t example = 0; example < decoded.size(); ++example) {
    const Labels& labels = decoded[example][rank].labels;
    for (int64_t i = 0; i < labels.size(); ++i) indices.insert(indices.end(), {example, i});
    values.insert(values.end(), labels.begin(), labels.end());
    longest = std::max<int64_t>(longest, labels.size());
  }
  const int count = ctx.num_outputs() / 3;
  ctx.SetOutput(rank, Tensor::Vector(indices).Reshaped({static_cast<int64_t>(values.size()), 2}));
  ctx.SetOutput(count + rank, Tensor::Vector(values));
  ctx.SetOutput(2 * count + rank, Tensor::Vector<int64_t>({ctx.input(0).dim(1), longest}));
}

absl::Status CtcDecode(KernelContext& ctx) {
  const Tensor& logits = ctx.input(0);
  TF_RETURN_IF_ERROR(CheckLengths(logits, ctx.input(1)));
  const int count = ctx.num_outputs() / 3;
  const bool merge_repeated = ctx.attr<bool>("merge_repeated");
  const auto* width = ctx.node().FindAttr<int64_t>("beam_width");
  std::vector<Paths> decoded(logits.dim(1));
  const int64_t cost = logits.dim(0) * (width == nullptr ? 16 * logits.dim(2) : 65536);
  ctx.ParallelFor(logits.dim(1), cost, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const Sequence sequence(logits, ctx.input(1), i);
      decoded[i] = width == nullptr ? DecodeGreedily(sequence, merge_repeated)
                                    : DecodeByBeam(sequence, *width, count, merge_repeated);
    }
  });
  TF_ASSIGN_OR_RETURN(Tensor* scores, ctx.AllocateOutput(3 * count));
  float* score = scores->mutable_data<float>();
  for (const Paths& paths : decoded) {
    if (paths.size() < count) {
      return errors::InvalidArgument("Less leaves than requested paths: top_paths = ", count,
                                     ", but a sequence has only ", paths.size(), " labellings");
    }
    for (const Path& path : paths) *score++ = static_cast<float>(path.score);
  }
  for (int rank = 0; rank < count; ++rank) SetSparseOutputs(ctx, decoded, rank);
  return absl::OkStatus();
}
REGISTER_KERNEL("CTCGreedyDecoder", kCpu, CtcDecode);
REGISTER_KERNEL("CTCBeamSearchDecoder", kCpu, CtcDecode);

}  // namespace
}  // namespace headrace::ctc
