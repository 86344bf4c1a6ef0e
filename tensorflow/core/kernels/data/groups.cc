// Datasets that gather elements: into windows by position, or into groups by key.
#include <deque>
#include <map>

#include "tensorflow/core/kernels/data/batches.h"

namespace headrace::data {
namespace {

struct Windowing {
  int64_t span;  // From a window's first element to its last.
  int64_t shift;
  int64_t stride;
  bool drops_remainder;
  bool stacks;  // Whether a window is a batch, and not a dataset per component.
};

class WindowCursor final : public Cursor {
 public:
  WindowCursor(const Scope& scope, const DatasetPtr& input, const Windowing& windowing)
      : Cursor(scope), input_(input->Open(scope)), windowing_(windowing) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    while (buffer_.size() < windowing_.span) {
      Element next;
      TF_ASSIGN_OR_RETURN(const bool found, input_->Next(next));
      if (!found && (buffer_.empty() || windowing_.drops_remainder)) return false;
      if (!found) break;
      if (to_skip_ == 0) {
        buffer_.push_back(std::move(next));
      } else {
        --to_skip_;
      }
    }
    std::vector<Element> window;
    for (size_t i = 0; i < buffer_.size(); i += windowing_.stride) window.push_back(buffer_[i]);
    for (to_skip_ = windowing_.shift; to_skip_ > 0 && !buffer_.empty(); --to_skip_) {
      buffer_.pop_front();
    }
    TF_ASSIGN_OR_RETURN(
        element, windowing_.stacks ? Stack(scope().pipeline->device(), window) : Unzip(window));
    return true;
  }

  static absl::StatusOr<Element> Unzip(const std::vector<Element>& window) {
    Element datasets;
    for (size_t i = 0; i < window[0].size(); ++i) {
      auto column = std::make_shared<std::vector<Element>>();
      for (const Element& row : window) {
        if (row.size() != window[0].size()) {
          return errors::InvalidArgument(
              "A window's elements differ in their number of components");
        }
        column->push_back({row[i]});
      }
      datasets.push_back(AsTensor(MakeListDataset(std::move(column))));
    }
    return datasets;
  }

  const CursorPtr input_;
  const Windowing windowing_;
  std::deque<Element> buffer_;
  int64_t to_skip_ = 0;
};

absl::Status WindowDataset(KernelContext& ctx) {
  const bool stacks = ctx.node().op().name != "WindowDataset";
  const std::string prefix = stacks ? "window_" : "";
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  TF_ASSIGN_OR_RETURN(const int64_t size, PositiveInput(ctx, prefix + "size"));
  TF_ASSIGN_OR_RETURN(const int64_t shift, PositiveInput(ctx, prefix + "shift"));
  TF_ASSIGN_OR_RETURN(const int64_t stride, PositiveInput(ctx, prefix + "stride"));
  TF_ASSIGN_OR_RETURN(const int64_t reach, MultiplyDims(size - 1, stride));
  TF_ASSIGN_OR_RETURN(const int64_t span, AddDims(reach, 1));
  const bool drops_remainder = stacks || NamedInput(ctx, "drop_remainder").scalar<bool>();
  int64_t count = input->cardinality();
  if (count >= 0) {
    const int64_t starts = drops_remainder ? count - reach : count;
    count = starts <= 0 ? 0 : (starts - 1) / shift + 1;
  }
  const Windowing windowing = {span, shift, stride, drops_remainder, stacks};
  return SetDataset(ctx, MakeDataset<WindowCursor>(input->traits().Then(count), input, windowing));
}
REGISTER_KERNEL("WindowDataset", kCpu, WindowDataset);
REGISTER_KERNEL("ExperimentalSlidingWindowDataset", kCpu, WindowDataset);

// The function `name`, which captures the inputs named after it.
absl::StatusOr<ClosurePtr> ReadGroupFunction(const KernelContext& ctx, std::string_view name) {
  return ReadClosure(ctx, name, absl::StrCat(name, "_other_arguments"));
}

class GroupByWindowCursor final : public Cursor {
 public:
  GroupByWindowCursor(const Scope& scope, const DatasetPtr& input, ClosurePtr key,
                      ClosurePtr reduce, ClosurePtr window_size)
      : Cursor(scope),
        input_(input->Open(scope)),
        key_(scope, std::move(key)),
        reduce_(scope, std::move(reduce)),
        window_size_(scope, std::move(window_size)) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    while (true) {
      if (output_ != nullptr) {
        TF_ASSIGN_OR_RETURN(const bool found, output_->Next(element));
        if (found) return true;
        output_.reset();
      }
      TF_ASSIGN_OR_RETURN(const bool found, input_->Next(element));
      if (!found && groups_.empty()) return false;
      TF_RETURN_IF_ERROR(found ? Add(std::move(element)) : Flush(groups_.begin()->first));
    }
  }

  absl::Status Add(Element element) {
    TF_ASSIGN_OR_RETURN(const int64_t key, key_.Integer(element, "The result of `key_func`"));
    int64_t& size = sizes_[key];
    if (size <= 0) {
      TF_ASSIGN_OR_RETURN(size, window_size_.Integer({Tensor::Scalar(key)}, "The window size"));
    }
    if (size <= 0) {
      return errors::InvalidArgument("Window size must be greater than zero, but got ", size);
    }
    std::vector<Element>& group = groups_[key];
    group.push_back(std::move(element));
    return group.size() < size ? absl::OkStatus() : Flush(key);
  }

  absl::Status Flush(int64_t key) {
    auto group = std::make_shared<std::vector<Element>>(std::move(groups_.extract(key).mapped()));
    TF_ASSIGN_OR_RETURN(
        const DatasetPtr reduced,
        reduce_.MakeDataset({Tensor::Scalar(key), AsTensor(MakeListDataset(std::move(group)))}));
    output_ = reduced->Open(scope());
    return absl::OkStatus();
  }

  const CursorPtr input_;
  const BoundFunction key_;
  const BoundFunction reduce_;
  const BoundFunction window_size_;
  std::map<int64_t, int64_t> sizes_;
  std::map<int64_t, std::vector<Element>> groups_;  // At the end, they leave in the keys' order.
  CursorPtr output_;
};

absl::Status GroupByWindowDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  TF_ASSIGN_OR_RETURN(const ClosurePtr key, ReadGroupFunction(ctx, "key_func"));
  TF_ASSIGN_OR_RETURN(const ClosurePtr reduce, ReadGroupFunction(ctx, "reduce_func"));
  TF_ASSIGN_OR_RETURN(const ClosurePtr size, ReadGroupFunction(ctx, "window_size_func"));
  const Traits traits = input->traits().Then(kUnknownCardinality);
  return SetDataset(ctx, MakeDataset<GroupByWindowCursor>(traits, input, key, reduce, size));
}
REGISTER_KERNEL("ExperimentalGroupByWindowDataset", kCpu, GroupByWindowDataset);

class GroupByReducerCursor final : public Cursor {
 public:
  GroupByReducerCursor(const Scope& scope, const DatasetPtr& input, ClosurePtr key, ClosurePtr init,
                       ClosurePtr reduce, ClosurePtr finalize)
      : Cursor(scope),
        input_(input->Open(scope)),
        key_(scope, std::move(key)),
        init_(scope, std::move(init)),
        reduce_(scope, std::move(reduce)),
        finalize_(scope, std::move(finalize)) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    while (true) {
      TF_ASSIGN_OR_RETURN(const bool found, input_->Next(element));
      if (!found) break;
      TF_RETURN_IF_ERROR(Add(element));
    }
    if (states_.empty()) return false;
    TF_ASSIGN_OR_RETURN(element, finalize_(std::move(states_.extract(states_.begin()).mapped())));
    return true;
  }

  absl::Status Add(const Element& element) {
    TF_ASSIGN_OR_RETURN(const int64_t key, key_.Integer(element, "The result of `key_func`"));
    const auto state = states_.find(key);
    TF_ASSIGN_OR_RETURN(Element arguments,
                        state == states_.end() ? init_({Tensor::Scalar(key)}) : state->second);
    arguments.insert(arguments.end(), element.begin(), element.end());
    TF_ASSIGN_OR_RETURN(states_[key], reduce_(std::move(arguments)));
    return absl::OkStatus();
  }

  const CursorPtr input_;
  const BoundFunction key_;
  const BoundFunction init_;
  const BoundFunction reduce_;
  const BoundFunction finalize_;
  std::map<int64_t, Element> states_;
};

absl::Status GroupByReducerDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  TF_ASSIGN_OR_RETURN(const ClosurePtr key, ReadGroupFunction(ctx, "key_func"));
  TF_ASSIGN_OR_RETURN(const ClosurePtr init, ReadGroupFunction(ctx, "init_func"));
  TF_ASSIGN_OR_RETURN(const ClosurePtr reduce, ReadGroupFunction(ctx, "reduce_func"));
  TF_ASSIGN_OR_RETURN(const ClosurePtr finalize, ReadGroupFunction(ctx, "finalize_func"));
  const Traits traits = input->traits().Then(kUnknownCardinality);
  return SetDataset(ctx,
                    MakeDataset<GroupByReducerCursor>(traits, input, key, init, reduce, finalize));
}
REGISTER_KERNEL("ExperimentalGroupByReducerDataset", kCpu, GroupByReducerDataset);

}  // namespace
}  // namespace headrace::data
