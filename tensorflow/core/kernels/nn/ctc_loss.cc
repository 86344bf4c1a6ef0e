// The forward-backward algorithm of Graves, Fernandez, Gomez and Schmidhuber, "Connectionist
// temporal classification".

#include "tensorflow/core/kernels/nn/ctc.h"

namespace headrace::ctc {
namespace {

// A label from `blank` up marks the end of its sequence.
absl::StatusOr<std::vector<Labels>> ReadLabels(const Tensor& indices, const Tensor& values,
                                               int64_t batch, int64_t blank) {
  std::vector<Labels> labels(batch);
  std::pair<int64_t, int64_t> previous = {-1, 0};
  bool has_ended = false;
  for (int64_t i = 0; i < values.num_elements(); ++i) {
    const std::pair index = {indices.IntAt(2 * i), indices.IntAt(2 * i + 1)};
    const int32_t label = values.data<int32_t>()[i];
    if (index.first < 0 || index.first >= batch || index.second < 0 || index <= previous) {
      return errors::InvalidArgument("labels_indices[", i, "] = [", index.first, ",", index.second,
                                     "] is out of order, or outside a batch of ", batch);
    }
    has_ended = has_ended && index.first == previous.first;
    if (label < 0 || (has_ended && label < blank)) {
      return errors::InvalidArgument("labels_values[", i, "] = ", label,
                                     label < 0 ? " is negative" : " follows a null label",
                                     ": labels must be in [0, num_classes - 1 = ", blank, ")");
    }
    has_ended = label >= blank;
    if (!has_ended) labels[index.first].push_back(label);
    previous = index;
  }
  return labels;
}

// The states that an alignment goes through: the labels, with blanks before, between and after.
class Lattice {
 public:
  Lattice(const Labels& labels, int32_t blank, bool merge_repeated)
      : classes_(2 * labels.size() + 1, blank), merge_repeated_(merge_repeated) {
    for (size_t i = 0; i < labels.size(); ++i) classes_[2 * i + 1] = labels[i];
  }

  int64_t size() const { return static_cast<int64_t>(classes_.size()); }
  int32_t ClassOf(int64_t state) const { return classes_[state]; }

  // The log-sum of `scores` over the states one step from `state`, in a `direction` of -1 or 1.
  double Gather(const double* scores, int64_t state, int64_t direction) const {
    const bool is_blank = state % 2 == 0;
    const int64_t near = state + direction;
    const int64_t far = near + direction;
    double total = is_blank || merge_repeated_ ? scores[state] : kLogZero;
    if (near >= 0 && near < size()) total = LogAdd(total, scores[near]);
    if (far >= 0 && far < size() && !is_blank &&
        !(merge_repeated_ && classes_[far] == classes_[state])) {
      total = LogAdd(total, scores[far]);
    }
    return total;
  }

 private:
  Labels classes_;
  const bool merge_repeated_;
};

// Returns the loss, and writes the sequence's frames of `gradient`.
double LossAndGradient(const Sequence& sequence, const Lattice& lattice, float* gradient) {
  const int64_t states = lattice.size();
  // Row t + 1 scores the prefixes that are in each state at time t. All start from the first blank.
  std::vector<double> forward((sequence.length() + 1) * states, kLogZero);
  forward[0] = 0;
  for (int64_t t = 0; t < sequence.length(); ++t) {
    float* log_p = gradient + sequence.Offset(t);
    sequence.LogProbabilities(t, log_p);
    for (int64_t s = 0; s < states; ++s) {
      forward[(t + 1) * states + s] =
          lattice.Gather(&forward[t * states], s, -1) + log_p[lattice.ClassOf(s)];
    }
  }
  const double total = lattice.Gather(&forward[sequence.length() * states], states - 1, -1);

  std::vector<double> later(states, kLogZero);  // Scores the suffixes from time t + 1.
  std::vector<double> now(states);
  later.back() = 0;
  for (int64_t t = sequence.length() - 1; t >= 0; --t) {
    float* frame = gradient + sequence.Offset(t);
    for (int64_t s = 0; s < states; ++s) now[s] = lattice.Gather(later.data(), s, 1);
    for (int64_t s = 0; s < states; ++s) later[s] = now[s] + frame[lattice.ClassOf(s)];
    GetNnLoops().floats.softmax(sequence.Logits(t), sequence.classes(), frame);
    for (int64_t s = 0; s < states && total != kLogZero; ++s) {
      const double occupancy = std::exp(forward[(t + 1) * states + s] + now[s] - total);
      frame[lattice.ClassOf(s)] -= static_cast<float>(occupancy);
    }
  }
  return -total;
}

absl::Status CtcLoss(KernelContext& ctx) {
  const Tensor& logits = ctx.input(0);
  const Tensor& lengths = ctx.input(3);
  const int64_t batch = logits.dim(1);
  TF_RETURN_IF_ERROR(CheckLengths(logits, lengths));
  TF_ASSIGN_OR_RETURN(std::vector<Labels> labels,
                      ReadLabels(ctx.input(1), ctx.input(2), batch, logits.dim(2) - 1));
  for (int64_t i = 0; i < batch; ++i) {
    if (ctx.attr<bool>("preprocess_collapse_repeated")) MergeRepeats(labels[i]);
    if (labels[i].size() > lengths.IntAt(i) && lengths.IntAt(i) > 0 &&
        !ctx.attr<bool>("ignore_longer_outputs_than_inputs")) {
      return errors::InvalidArgument("Not enough time for target transition sequence (required: ",
                                     labels[i].size(), ", available: ", lengths.IntAt(i),
                                     ") in example ", i, "; see ignore_longer_outputs_than_inputs");
    }
  }
  TF_ASSIGN_OR_RETURN(Tensor* loss, ctx.AllocateOutput(0));
  TF_ASSIGN_OR_RETURN(Tensor* gradient, ctx.AllocateOutput(1));
  std::fill_n(loss->mutable_data<float>(), batch, 0);
  std::fill_n(gradient->mutable_data<float>(), gradient->num_elements(), 0);
  const bool merge_repeated = ctx.attr<bool>("ctc_merge_repeated");
  ctx.ParallelFor(batch, 8192 * logits.dim(0), [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const Sequence sequence(logits, lengths, i);
      if (labels[i].size() > sequence.length()) continue;
      const Lattice lattice(labels[i], sequence.blank(), merge_repeated);
      loss->mutable_data<float>()[i] =
          static_cast<float>(LossAndGradient(sequence, lattice, gradient->mutable_data<float>()));
    }
  });
  return absl::OkStatus();
}
REGISTER_KERNEL("CTCLoss", kCpu, CtcLoss);

}  // namespace
}  // namespace headrace::ctc
