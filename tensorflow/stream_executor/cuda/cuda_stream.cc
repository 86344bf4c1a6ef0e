#include "tensorflow/stream_executor/cuda/cuda_stream.h"

#include "tensorflow/stream_executor/cuda/compiler.h"
#include "tensorflow/stream_executor/cuda/small_copy.h"

namespace headrace::se::cuda {
namespace {

struct CudaEvent final : Event {
  explicit CudaEvent(OwnedEvent event) : handle(std::move(event)) {}

  // After a fault it never will be, and nobody should wait for it.
  bool IsReached() const override { return cuEventQuery.raw(handle.get()) != CUDA_ERROR_NOT_READY; }

  const OwnedEvent handle;
};

}  // namespace

absl::Status CudaStream::Copy(CopyKind kind, void* to, const void* from, int64_t bytes) {
  if (bytes == 0) return absl::OkStatus();
  if (kind == CopyKind::kHostToDevice) return staging_.Upload({to, from, bytes});
  if (kind == CopyKind::kDeviceToHost) return staging_.Download({{to, from, bytes}});
  if (bytes <= kLargestSmallCopy) return SmallCopy(*this, to, from, bytes);
  return queue_.Defer(LaunchArguments(&cuMemcpyDtoDAsync_v2, to, from, bytes),
                      {Writes(to, bytes), Reads(from, bytes)}, [=](CUstream_st* stream) {
                        return cuMemcpyDtoDAsync_v2(Address(to), Address(from), bytes, stream);
                      });
}

absl::Status CudaStream::Zero(void* to, int64_t bytes) {
  if (bytes == 0) return absl::OkStatus();
  if (bytes <= kLargestSmallCopy) return SmallCopy(*this, to, nullptr, bytes);
  return queue_.Defer(
      LaunchArguments(&cuMemsetD8Async, to, bytes), {Writes(to, bytes)},
      [=](CUstream_st* stream) { return cuMemsetD8Async(Address(to), 0, bytes, stream); });
}

absl::StatusOr<std::unique_ptr<Event>> CudaStream::Record() {
  TF_ASSIGN_OR_RETURN(OwnedEvent event, queue_.Record());
  return std::make_unique<CudaEvent>(std::move(event));
}

absl::Status CudaStream::WaitFor(const Event& event) {
  return queue_.Now([&](CUstream_st* stream) {
    return cuStreamWaitEvent(stream, static_cast<const CudaEvent&>(event).handle.get(), 0);
  });
}

absl::Status CudaStream::Then(std::function<void()> callback) {
  using Callback = std::function<void()>;
  auto* held = new Callback(std::move(callback));
  const auto call = [](void* data) {
    (*std::unique_ptr<Callback>(static_cast<Callback*>(data)))();
  };
  absl::Status status =
      queue_.Now([&](CUstream_st* stream) { return cuLaunchHostFunc(stream, call, held); });
  if (!status.ok()) delete held;
  return status;
}

// The peer waits in turn, since it may free `from` or write to it next.
absl::Status CudaStream::CopyFromPeer(void* to, GpuStream& peer, const void* from, int64_t bytes) {
  const Context& source = static_cast<CudaStream&>(peer).queue_.context();
  TF_ASSIGN_OR_RETURN(const std::unique_ptr<Event> ready, peer.Record());
  TF_RETURN_IF_ERROR(WaitFor(*ready));
  TF_RETURN_IF_ERROR(queue_.Now([&](CUstream_st* stream) {
    // Where the two have no direct path, the driver goes through the host.
    if (peers_.insert(&source).second) cuCtxEnablePeerAccess.raw(source.handle(), 0);
    return cuMemcpyPeerAsync(Address(to), queue_.context().handle(), Address(from), source.handle(),
                             bytes, stream);
  }));
  TF_ASSIGN_OR_RETURN(const std::unique_ptr<Event> copied, Record());
  return peer.WaitFor(*copied);
}

absl::StatusOr<const GpuFunction*> CudaStream::Load(std::string_view source) {
  std::unique_lock lock(functions_mutex_);
  if (const auto found = functions_.find(source); found != functions_.end()) return &found->second;
  lock.unlock();
  Context& context = queue_.context();
  TF_ASSIGN_OR_RETURN(const std::string code, Compile(source, context.facts().capability));
  lock.lock();
  if (const auto found = functions_.find(source); found != functions_.end()) return &found->second;
  TF_ASSIGN_OR_RETURN(const Context::Lock entered, context.Enter());
  CUmod_st* module = nullptr;
  GpuFunction function;
  TF_RETURN_IF_ERROR(cuModuleLoadData(&module, code.c_str()));
  TF_RETURN_IF_ERROR(cuModuleGetFunction(&function.handle, module, "Main"));
  return &(functions_[source] = function);
}

}  // namespace headrace::se::cuda
