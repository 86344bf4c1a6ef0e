// Iterators, which are resources.
#include <set>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "tensorflow/core/kernels/data/puller.h"

namespace headrace::data {
namespace {

struct IteratorResource final : Resource {
  explicit IteratorResource(const NodeInfo& node)
      : types(node.attr<DataTypes>("output_types")),
        shapes(node.attr<std::vector<PartialShape>>("output_shapes")) {}

  // Fails if the node expects other elements. It may leave their types or shapes unsaid.
  absl::Status CheckSuits(const NodeInfo& node) const {
    const auto& wanted_types = node.attr<DataTypes>("output_types");
    const auto& wanted_shapes = node.attr<std::vector<PartialShape>>("output_shapes");
    if (!wanted_types.empty() && wanted_types != types) {
      return errors::InvalidArgument("Data type mismatch: expected ",
                                     AttrValue(wanted_types).ToString(), ", but the iterator has ",
                                     AttrValue(types).ToString());
    }
    for (size_t i = 0; i < std::min(shapes.size(), wanted_shapes.size()); ++i) {
      if (wanted_shapes[i].IsCompatibleWith(shapes[i])) continue;
      return errors::InvalidArgument("Incompatible shapes at component ", i, ": expected ",
                                     wanted_shapes[i], ", but the iterator has ", shapes[i]);
    }
    return absl::OkStatus();
  }

  const DataTypes types;
  const std::vector<PartialShape> shapes;
  std::mutex mutex;
  std::shared_ptr<Puller> puller;  // Null until it is initialised.
};
using IteratorPtr = std::shared_ptr<IteratorResource>;

absl::StatusOr<IteratorPtr> FindIterator(const KernelContext& ctx, const ResourceHandle& handle) {
  if (handle.device != ctx.device().name()) {
    return errors::InvalidArgument("The iterator is on ", handle.device, ", and cannot be used on ",
                                   ctx.device().name());
  }
  return ctx.device().resources().LookUp<IteratorResource>(handle.container, handle.name);
}

// The iterators that a kernel has started. Their threads use the session's functions and devices,
// which outlive its kernels but not its resources, so the kernel's end is theirs.
class StartedIterators {
 public:
  ~StartedIterators() {
    for (const std::weak_ptr<IteratorResource>& started : iterators_) {
      const IteratorPtr iterator = started.lock();
      if (iterator == nullptr) continue;
      std::unique_lock lock(iterator->mutex);
      const std::shared_ptr<Puller> puller = std::move(iterator->puller);
      lock.unlock();
      if (puller != nullptr) puller->Stop();
    }
  }

  void Add(const IteratorPtr& iterator) {
    const std::lock_guard lock(mutex_);
    iterators_.insert(iterator);
  }

 private:
  std::mutex mutex_;
  std::set<std::weak_ptr<IteratorResource>, std::owner_less<>> iterators_;
};

class IteratorKernel : public Kernel {
 public:
  ~IteratorKernel() override {
    if (private_in_ == nullptr) return;
    const auto& handle = handle_.scalar<ResourceHandle>();
    private_in_->Delete(handle.container, handle.name).IgnoreError();
  }

  absl::Status Init(const NodeInfo& node, Device& device) override {
    static std::atomic<int64_t> count = 0;
    std::string name = node.attr<std::string>("shared_name");
    if (name.empty()) name = absl::StrCat("_", count++, "_", node.name());
    handle_ =
        Tensor::Scalar(ResourceHandle{device.name(), node.attr<std::string>("container"), name});
    if (node.attr<std::string>("shared_name").empty()) private_in_ = &device.resources();
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override { return Find(ctx).status(); }

 protected:
  // Also sets the output.
  absl::StatusOr<IteratorPtr> Find(KernelContext& ctx) const {
    const auto& handle = handle_.scalar<ResourceHandle>();
    const auto create = [&]() -> absl::StatusOr<std::shared_ptr<Resource>> {
      return std::make_shared<IteratorResource>(ctx.node());
    };
    TF_ASSIGN_OR_RETURN(IteratorPtr iterator,
                        ctx.device().resources().LookUpOrCreate<IteratorResource>(
                            handle.container, handle.name, create));
    TF_RETURN_IF_ERROR(iterator->CheckSuits(ctx.node()));
    ctx.SetOutput(0, handle_);
    return iterator;
  }

 private:
  ResourceManager* private_in_ = nullptr;
  Tensor handle_;
};
REGISTER_KERNEL("Iterator", kCpu, MakeKernel<IteratorKernel>);
REGISTER_KERNEL("IteratorV2", kCpu, MakeKernel<IteratorKernel>);

// Reads the dataset that a function returns.
class FactoryCursor final : public Cursor {
 public:
  FactoryCursor(const Scope& scope, ClosurePtr factory)
      : Cursor(scope), factory_(scope, std::move(factory)) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    if (input_ == nullptr) {
      TF_ASSIGN_OR_RETURN(const DatasetPtr dataset, factory_.MakeDataset({}));
      input_ = dataset->Open(scope());
    }
    return input_->Next(element);
  }
  bool HasBuffered() override { return input_ != nullptr && input_->IsReady(); }

  const BoundFunction factory_;
  CursorPtr input_;
};

class OneShotIteratorKernel final : public IteratorKernel {
 public:
  absl::Status Compute(KernelContext& ctx) override {
    TF_ASSIGN_OR_RETURN(const IteratorPtr iterator, Find(ctx));
    const std::lock_guard lock(iterator->mutex);
    if (iterator->puller != nullptr) return absl::OkStatus();
    TF_ASSIGN_OR_RETURN(const ClosurePtr factory, ReadClosure(ctx, "dataset_factory", ""));
    started_.Add(iterator);
    iterator->puller = Puller::Make(ctx, *MakeDataset<FactoryCursor>({}, factory), nullptr);
    return absl::OkStatus();
  }

 private:
  StartedIterators started_;
};
REGISTER_KERNEL("OneShotIterator", kCpu, MakeKernel<OneShotIteratorKernel>);

// Ends once the last pass has let go of its files and generators.
class MakeIteratorKernel final : public AsyncKernel {
 public:
  void ComputeAsync(KernelContext& ctx, Done done) override {
    absl::StatusOr<std::shared_ptr<Puller>> previous = Restart(ctx);
    if (!previous.ok() || *previous == nullptr) return done(previous.status());
    const bool must_wait = (*previous)->has_threads();
    auto finish = [puller = *std::move(previous), done = std::move(done)]() mutable {
      std::exchange(puller, nullptr)->Stop();
      done(absl::OkStatus());
    };
    must_wait ? StartThread(std::move(finish)).detach() : finish();
  }

 private:
  absl::StatusOr<std::shared_ptr<Puller>> Restart(const KernelContext& ctx) {
    TF_ASSIGN_OR_RETURN(const DatasetPtr dataset, AsDataset(ctx.input(0)));
    TF_ASSIGN_OR_RETURN(const IteratorPtr iterator,
                        FindIterator(ctx, ctx.input(1).scalar<ResourceHandle>()));
    started_.Add(iterator);
    const std::lock_guard lock(iterator->mutex);
    return std::exchange(iterator->puller, Puller::Make(ctx, *dataset, iterator->puller.get()));
  }

  StartedIterators started_;
};
REGISTER_KERNEL("MakeIterator", kCpu, MakeKernel<MakeIteratorKernel>);

absl::Status SetNextElement(KernelContext& ctx, std::optional<Element> next) {
  if (!next.has_value()) return errors::OutOfRange("End of sequence");
  return SetElement(ctx, *std::move(next));
}

template <absl::Status (*kSetOutputs)(KernelContext&, std::optional<Element>)>
class GetNextKernel final : public AsyncKernel {
 public:
  void ComputeAsync(KernelContext& ctx, Done done) override {
    const absl::StatusOr<std::shared_ptr<Puller>> puller = FindPuller(ctx);
    if (!puller.ok()) return done(puller.status());
    (*puller)->Pull(ctx.step().cancellation(),
                    [&ctx, done = std::move(done)](Puller::Outcome next) {
                      done(next.ok() ? kSetOutputs(ctx, *std::move(next)) : next.status());
                    });
  }

 private:
  static absl::StatusOr<std::shared_ptr<Puller>> FindPuller(const KernelContext& ctx) {
    TF_ASSIGN_OR_RETURN(const IteratorPtr iterator,
                        FindIterator(ctx, ctx.input(0).scalar<ResourceHandle>()));
    const std::lock_guard lock(iterator->mutex);
    if (iterator->puller != nullptr) return iterator->puller;
    return errors::FailedPrecondition(
        "GetNext() failed because the iterator has not been initialized. Run its initializer "
        "first.");
  }
};
REGISTER_KERNEL("IteratorGetNext", kCpu, MakeKernel<GetNextKernel<SetNextElement>>);
REGISTER_KERNEL("IteratorGetNextSync", kCpu, MakeKernel<GetNextKernel<SetNextElement>>);
REGISTER_KERNEL("IteratorGetNextAsOptional", kCpu, MakeKernel<GetNextKernel<SetOptional>>);

// A string handle is a line each for the device, the container and the name.
absl::Status IteratorToStringHandle(KernelContext& ctx) {
  const auto& handle = ctx.input(0).scalar<ResourceHandle>();
  TF_RETURN_IF_ERROR(FindIterator(ctx, handle).status());
  ctx.SetOutput(
      0, Tensor::Scalar(absl::StrCat(handle.device, "\n", handle.container, "\n", handle.name)));
  return absl::OkStatus();
}
REGISTER_KERNEL("IteratorToStringHandle", kCpu, IteratorToStringHandle);

absl::Status IteratorFromStringHandle(KernelContext& ctx) {
  const auto& text = ctx.input(0).scalar<std::string>();
  const std::vector<std::string> parts = absl::StrSplit(text, absl::MaxSplits('\n', 2));
  if (parts.size() != 3) {
    constexpr size_t kMostQuoted = 80;
    return errors::InvalidArgument("Could not parse '", absl::CEscape(text.substr(0, kMostQuoted)),
                                   "' as the result of an iterator's string_handle()");
  }
  const ResourceHandle handle = {parts[0], parts[1], parts[2]};
  TF_ASSIGN_OR_RETURN(const IteratorPtr iterator, FindIterator(ctx, handle));
  ctx.SetOutput(0, Tensor::Scalar(handle));
  return iterator->CheckSuits(ctx.node());
}
REGISTER_KERNEL("IteratorFromStringHandle", kCpu, IteratorFromStringHandle);
REGISTER_KERNEL("IteratorFromStringHandleV2", kCpu, IteratorFromStringHandle);

}  // namespace
}  // namespace headrace::data
