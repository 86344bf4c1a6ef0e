// A dataset is an immutable recipe, held in a variant; a cursor is one pass over it.
//
// Cursors pull from one another and may block, so they run on threads of the pipeline and not on
// the pool. They trust no declared type or shape: each checks the elements that it looks into.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <tuple>

#include "tensorflow/core/kernels/data/pipeline.h"

namespace headrace::data {

inline constexpr int64_t kAutotune = -1;
inline constexpr int64_t kInfinite = -1;  // Cardinalities.
inline constexpr int64_t kUnknownCardinality = -2;

// What a cursor inherits from its consumer.
struct Scope {
  Pipeline* pipeline;
  Cancellation* cancellation;
  int64_t most_threads = 256;  // Of one parallel map.
  bool is_sloppy = false;      // Whether parallel stages may hand on whatever is ready first.
  int depth = 0;               // The cursors that lead to this one.
};

// Used by one thread at a time. Constructors do nothing that could block.
class Cursor {
 public:
  explicit Cursor(const Scope& scope) : scope_(scope) {}
  virtual ~Cursor() = default;
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;

  // Replaces `element` and returns true, or returns false from the end onwards. After a failure, it
  // goes on with what follows.
  absl::StatusOr<bool> Next(Element& element) {
    if (has_ended_) return false;
    if (scope_.cancellation->cancelled()) return scope_.cancellation->reason();
    element.clear();
    absl::StatusOr<bool> found = Advance(element);
    has_ended_ = found.ok() && !*found;
    return found;
  }

  // For a thread's outermost call: also turns exceptions into failures, and lets cancellation end a
  // wait for a pipe.
  absl::StatusOr<bool> GuardedNext(Element& element);

  // Whether Next would return promptly, without waiting for a thread, a file or a function.
  bool IsReady() { return has_ended_ || is_immediate_ || HasBuffered(); }

 protected:
  const Scope& scope() const { return scope_; }
  void ForgetEnd() { has_ended_ = false; }

 private:
  friend class Dataset;

  virtual absl::StatusOr<bool> Advance(Element& element) = 0;  // `element` is empty.
  virtual bool HasBuffered() { return false; }

  const Scope scope_;
  bool has_ended_ = false;
  bool is_immediate_ = false;
};
using CursorPtr = std::unique_ptr<Cursor>;

// What is known of a dataset without reading it.
struct Traits {
  int64_t cardinality = kUnknownCardinality;
  // A bound on the elements that one step of a cursor takes from tensors in memory, if it does
  // nothing else.
  double effort = kUnbounded;
  int depth = 0;  // The longest chain of datasets and optionals that it reads or holds.

  static constexpr double kUnbounded = 1e30;

  // For a dataset that reads this one: `count` elements of it at most for each of its own.
  Traits Then(int64_t new_cardinality, double count = kUnbounded) const {
    return {new_cardinality, std::min(effort * std::max(count, 1.0), kUnbounded), depth + 1};
  }
};

class Dataset {
 public:
  using Opener = std::function<CursorPtr(const Scope&)>;

  Dataset(const Traits& traits, Opener opener) : traits_(traits), opener_(std::move(opener)) {}
  virtual ~Dataset() = default;

  const Traits& traits() const { return traits_; }
  int64_t cardinality() const { return traits_.cardinality; }
  CursorPtr Open(const Scope& scope) const;

  // What to use in place of this dataset if it is repeated directly; usually null.
  virtual std::shared_ptr<const Dataset> Repeated(int64_t /*count*/) const { return nullptr; }

 private:
  const Traits traits_;
  const Opener opener_;
};
using DatasetPtr = std::shared_ptr<const Dataset>;

// A dataset whose cursors are `C(scope, arguments...)`. The arguments are copied for each.
template <typename C, typename... Arguments>
DatasetPtr MakeDataset(const Traits& traits, Arguments... arguments) {
  return std::make_shared<const Dataset>(
      traits, [arguments...](const Scope& scope) { return CursorPtr(new C(scope, arguments...)); });
}

// A dataset of elements that exist already.
DatasetPtr MakeListDataset(std::shared_ptr<const std::vector<Element>> elements);

DatasetPtr MakeRepeatDataset(const DatasetPtr& input, int64_t count);

absl::StatusOr<DatasetPtr> AsDataset(const Tensor& tensor);
inline Tensor AsTensor(DatasetPtr dataset) { return Tensor::Scalar(Variant(std::move(dataset))); }

// What an optional's variant holds.
struct OptionalElement {
  std::optional<Element> value;
  int depth = 0;  // As in Traits.
};

// These set output 0. They fail if it nests so deeply that reading or destroying it could overflow
// the stack.
absl::Status SetOptional(KernelContext& ctx, std::optional<Element> value);
absl::Status SetDataset(KernelContext& ctx, DatasetPtr dataset);

// For an op that changes nothing.
absl::Status SameDataset(KernelContext& ctx);

// Inputs by name. The shape rule has checked that they are scalars.
inline const Tensor& NamedInput(const KernelContext& ctx, std::string_view name) {
  return ctx.input(ctx.node().InputRange(name).begin);
}
inline int64_t IntInput(const KernelContext& ctx, std::string_view name) {
  return NamedInput(ctx, name).IntAt(0);
}
absl::StatusOr<int64_t> PositiveInput(const KernelContext& ctx, std::string_view name);
absl::StatusOr<int64_t> PositiveOrAutotuneInput(const KernelContext& ctx, std::string_view name);

// Fails unless the element is one scalar of that type. `what` says where it came from.
absl::Status CheckScalar(const Element& element, DataType dtype, std::string_view what);

// Fails unless the element has the node's `output_types` and `output_shapes`.
absl::Status CheckElement(const NodeInfo& node, const Element& element);

// Checks the element, and makes it the node's outputs.
absl::Status SetElement(KernelContext& ctx, Element element);

// A closure that is ready to be called within a scope. Thread-safe.
class BoundFunction {
 public:
  BoundFunction(const Scope& scope, ClosurePtr closure);

  absl::StatusOr<Element> operator()(Element arguments) const {
    return Call(std::move(arguments), *scope_.cancellation, {});
  }
  absl::StatusOr<Element> Call(Element arguments, Cancellation& cancellation,
                               std::chrono::milliseconds timeout) const;

  // For functions with one scalar result.
  absl::StatusOr<bool> Test(Element arguments) const;
  absl::StatusOr<int64_t> Integer(Element arguments, std::string_view what) const;
  absl::StatusOr<DatasetPtr> MakeDataset(Element arguments) const;

  bool is_live() const { return instance_.ok() && instance_->is_live; }

 private:
  const Scope scope_;
  const ClosurePtr closure_;
  const absl::StatusOr<Pipeline::Instance> instance_;
};

}  // namespace headrace::data
