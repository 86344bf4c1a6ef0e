#include "tensorflow/core/common_runtime/gpu/gpu_device.h"

#include <cstdio>
#include <numeric>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "tensorflow/core/common_runtime/gpu/gpu_memory.h"

namespace headrace {
namespace {

using se::cuda::CudaPlatform;

// A base of the device, so that it ends after the variables that the other base holds.
class Attachment {
 protected:
  explicit Attachment(GpuMemory& memory) : memory_(memory) {}
  ~Attachment() { memory_.Detach(); }

  GpuMemory& memory_;
};

class GpuDevice final : Attachment, public Device {
 public:
  // Takes over an attachment to `memory`.
  GpuDevice(DeviceAttributes attributes, GpuMemory& memory, Device& host)
      : Attachment(memory), Device(std::move(attributes), memory, host.pool()), host_(host) {}

  se::Stream& stream() override { return memory_.stream(); }
  Device& host() override { return host_; }
  absl::Status Synchronize() override { return memory_.stream().Synchronize(); }

 private:
  Device& host_;
};

absl::StatusOr<std::vector<int>> VisibleOrdinals(const std::string& list, int count) {
  std::vector<int> ordinals(list.empty() ? count : 0);
  std::iota(ordinals.begin(), ordinals.end(), 0);
  for (const std::string_view item : absl::StrSplit(list, ',', absl::SkipWhitespace())) {
    int ordinal = 0;
    if (!absl::SimpleAtoi(item, &ordinal) || ordinal < 0 || ordinal >= count) {
      return errors::InvalidArgument("visible_device_list has '", item,
                                     "', but must list GPUs from 0 to ", count - 1);
    }
    if (std::count(ordinals.begin(), ordinals.end(), ordinal) > 0) {
      return errors::InvalidArgument("visible_device_list has ", ordinal, " twice");
    }
    ordinals.push_back(ordinal);
  }
  return ordinals;
}

}  // namespace

absl::StatusOr<std::vector<std::unique_ptr<Device>>> NewGpuDevices(
    const SessionOptions& options, std::string_view task, Device& host,
    absl::FunctionRef<uint64_t(int)> incarnation_of) {
  std::vector<std::unique_ptr<Device>> devices;
  const auto requested = options.device_count.find(std::string(kGpu));
  const bool is_counted = requested != options.device_count.end();
  if (is_counted && requested->second <= 0) return devices;
  const int count = CudaPlatform::Get().device_count();
  if (count == 0) {
    if (is_counted) WarnOfUnusableGpu();
    return devices;
  }
  const GpuOptions& gpu = options.gpu;
  if (!gpu.unsupported.empty()) {
    return errors::Unimplemented("gpu_options.", gpu.unsupported, " is not supported");
  }
  if (!(gpu.memory_fraction >= 0 && gpu.memory_fraction <= 1)) {
    return errors::InvalidArgument("per_process_gpu_memory_fraction is ", gpu.memory_fraction,
                                   ", but must be from 0 to 1");
  }
  TF_ASSIGN_OR_RETURN(const std::vector<int> ordinals, VisibleOrdinals(gpu.visible_devices, count));
  for (int i = 0; i < ordinals.size() && (!is_counted || i < requested->second); ++i) {
    TF_ASSIGN_OR_RETURN(GpuMemory* const memory, GpuMemory::Of(ordinals[i], host.pool()));
    memory->Attach(gpu);
    DeviceAttributes attributes = {
        absl::StrCat(task, "/device:GPU:", i), std::string(kGpu), memory->limit(),
        incarnation_of(i), absl::StrCat("device: ", ordinals[i], ", ", memory->description())};
    devices.push_back(std::make_unique<GpuDevice>(std::move(attributes), *memory, host));
  }
  return devices;
}

absl::Status FinishStep(Device& device, absl::Span<Value> results) {
  if (device.memory() == nullptr) return device.Synchronize();
  absl::InlinedVector<Tensor, 4> sources;
  absl::InlinedVector<se::cuda::Transfer, 4> transfers;
  for (Value& result : results) {
    Tensor source = result.variable != nullptr ? result.variable->value() : result.tensor;
    if (source.device_memory() != device.memory() || source.num_elements() == 0) continue;
    result.Clear();
    TF_ASSIGN_OR_RETURN(result.tensor, Tensor::Allocate(source.dtype(), source.shape()));
    transfers.push_back({result.tensor.mutable_bytes(), source.bytes(), source.num_bytes()});
    sources.push_back(std::move(source));
  }
  auto& stream = static_cast<se::cuda::CudaStream&>(device.stream());
  if (!transfers.empty()) TF_RETURN_IF_ERROR(stream.Download(transfers));
  return device.Synchronize();
}

std::string WhyNoGpu() {
  const absl::Status why = CudaPlatform::Get().WhyNone();
  return why.ok() ? "" : absl::StrCat("No GPU can be used: ", why.message());
}

void WarnOfUnusableGpu() {
  static std::once_flag warned;
  if (!CudaPlatform::Get().has_unusable_gpu()) return;
  std::call_once(warned, [] { std::fprintf(stderr, "%s\n", WhyNoGpu().c_str()); });
}

}  // namespace headrace
