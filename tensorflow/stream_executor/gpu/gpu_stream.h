// Running CUDA source on a GPU.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "tensorflow/stream_executor/stream.h"

namespace headrace::se {

class GpuLibraries;

// A kernel that is loaded on one device. It lasts as long as the process.
struct GpuFunction;

// No size is zero.
struct LaunchShape {
  // A thread for each of `count` items.
  static LaunchShape Covering(int64_t count) {
    return {static_cast<uint32_t>((count + 255) / 256)};
  }

  uint32_t blocks_x = 1;
  uint32_t blocks_y = 1;  // At most 65,535.
  uint32_t threads = 256;
};

// A kernel's parameters, laid out as the fields of a struct are. At most 32 kB.
class LaunchArguments {
 public:
  template <typename... T>
  explicit LaunchArguments(const T&... values) {
    (Add(values), ...);
  }

  // Launches that repeat are told by their bytes, so a struct should have no unset padding.
  template <typename T>
  void Add(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    AddBytes(&value, sizeof(T), alignof(T));  // NOLINT: T may be a pointer.
  }
  void AddBytes(const void* value, size_t size, size_t alignment) {
    const size_t offset = (size_ + alignment - 1) / alignment * alignment;
    size_ = offset + size;
    if (size_ > room_.size()) room_.resize(2 * size_);
    std::memcpy(room_.data() + offset, value, size);
  }

  std::string_view bytes() const { return {room_.data(), size_}; }

 private:
  static constexpr size_t kUsualSize = 512;
  absl::InlinedVector<char, kUsualSize> room_ = decltype(room_)(kUsualSize);  // Zeros at first.
  size_t size_ = 0;
};

struct Extent {
  const void* start;
  int64_t bytes;
  bool is_written;
};
inline Extent Reads(const void* start, int64_t bytes) { return {start, bytes, false}; }
inline Extent Writes(const void* start, int64_t bytes) { return {start, bytes, true}; }

// All the memory that some work may touch. Work whose footprints allow it may run side by side.
using Footprint = absl::Span<const Extent>;
inline constexpr Footprint kAnyMemory;

// Work may be held back to go out in a batch, so a fault in it is reported by a later call.
class GpuStream : public Stream {
 public:
  // `stream` is a GPU device's.
  static GpuStream& Of(Stream& stream) { return static_cast<GpuStream&>(stream); }

  // The function `extern "C" __global__ void Main(...)` of `source`, which includes no header. Each
  // text is compiled once and kept on disk; asking again costs a hash of it.
  virtual absl::StatusOr<const GpuFunction*> Load(std::string_view source) = 0;

  virtual absl::Status Launch(const GpuFunction& function, const LaunchShape& shape,
                              const LaunchArguments& arguments, Footprint footprint) = 0;

  // Of the device, which lasts as long as the process; so does this stream.
  virtual int ordinal() const = 0;
  virtual int num_multiprocessors() const = 0;

  virtual GpuLibraries& libraries() = 0;
};

}  // namespace headrace::se
