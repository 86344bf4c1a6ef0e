// The driver. It is stricter than the real one: host memory must be pinned, and every call made in
// its stream's context.

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <random>
#include <set>

#include "tensorflow/stream_executor/simulator/blocks.h"
#include "tensorflow/stream_executor/simulator/machine.h"

struct CUevent_st {
  std::shared_ptr<bool> is_reached = std::make_shared<bool>(true);
};
struct CUgraphExec_st : CUgraph_st {};
struct CUmod_st : CUfunc_st {};

namespace headrace::se::cuda::simulator {
namespace {

size_t MemorySize() { return Setting("MEMORY_MB", 4096) << 20; }
void* Pointer(DevicePointer address) { return reinterpret_cast<void*>(address); }

int EnqueueCopy(const char* what, void* to, const CUctx_st* to_context, const void* from,
                const CUctx_st* from_context, size_t bytes, CUstream_st* stream) {
  if (!Holds(to_context, to, bytes) || !Holds(from_context, from, bytes)) return kInvalidValue;
  Count(what);
  const CUctx_st* peer = from_context != stream->context ? from_context : nullptr;
  return Enqueue(stream, {[=] { std::memcpy(to, from, bytes); }, nullptr, nullptr, peer});
}

// Sets what a function yields, and succeeds.
template <typename T, typename Value>
int Yield(T* result, Value value) {
  *result = value;
  return 0;
}

}  // namespace

extern "C" {

int cuInit(unsigned) { return Setting("GPUS", 1) > 0 ? 0 : CUDA_ERROR_NO_DEVICE; }
int cuDriverGetVersion(int* version) { return Yield(version, Setting("DRIVER", 13000)); }
int cuGetErrorString(int, const char** text) { return Yield(text, "refused by the simulator"); }
int cuDeviceGetCount(int* count) { return Yield(count, Setting("GPUS", 1)); }
int cuDeviceGet(int* device, int ordinal) { return Yield(device, ordinal); }
int cuDeviceTotalMem_v2(size_t* bytes, int) { return Yield(bytes, MemorySize()); }

int cuDeviceGetName(char* name, int size, int) {
  return std::snprintf(name, size, "Simulated GPU") < 0;
}
int cuDeviceGetPCIBusId(char* name, int size, int device) {
  return std::snprintf(name, size, "0000:%02x:00.0", device) < 0;
}
int cuDeviceGetAttribute(int* value, int attribute, int) {
  return Yield(value, attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? 9
                      : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? 0
                                                                                  : 2);
}

int cuDevicePrimaryCtxRetain(CUctx_st** context, int device) {
  Count("contexts");
  return Yield(context, new CUctx_st{device});
}
int cuCtxSetCurrent(CUctx_st* context) { return Yield(&CurrentContext(), context); }
int cuCtxEnablePeerAccess(CUctx_st*, unsigned) { return 0; }

// ---- Memory ----

int cuMemGetInfo_v2(size_t* free, size_t* total) {
  if (CurrentContext() == nullptr) return kInvalidContext;
  *total = MemorySize();
  return Yield(free, *total - BytesInUse(CurrentContext()));
}

int cuMemAlloc_v2(DevicePointer* address, size_t bytes) {
  if (CurrentContext() == nullptr) return kInvalidContext;
  if (bytes == 0) return kInvalidValue;
  if (bytes > MemorySize() - BytesInUse(CurrentContext())) return CUDA_ERROR_OUT_OF_MEMORY;
  const size_t before = BytesInUse(CurrentContext());
  *address = reinterpret_cast<DevicePointer>(AllocateOn(CurrentContext(), bytes));
  Count("device_bytes", BytesInUse(CurrentContext()) - before);
  return *address != 0 ? 0 : CUDA_ERROR_OUT_OF_MEMORY;
}

int cuMemFree_v2(DevicePointer address) {
  const size_t before = BytesInUse(CurrentContext());
  if (!Free(Pointer(address))) return kInvalidValue;
  Count("device_bytes", BytesInUse(CurrentContext()) - before);
  return 0;
}

int cuMemHostAlloc(void** data, size_t bytes, unsigned) {
  return CurrentContext() == nullptr ? kInvalidContext : Yield(data, AllocateOn(nullptr, bytes));
}

int cuMemcpyHtoDAsync_v2(DevicePointer to, const void* from, size_t bytes, CUstream_st* stream) {
  return EnqueueCopy("uploads", Pointer(to), stream->context, from, nullptr, bytes, stream);
}
int cuMemcpyDtoHAsync_v2(void* to, DevicePointer from, size_t bytes, CUstream_st* stream) {
  return EnqueueCopy("downloads", to, nullptr, Pointer(from), stream->context, bytes, stream);
}
int cuMemcpyDtoDAsync_v2(DevicePointer to, DevicePointer from, size_t bytes, CUstream_st* stream) {
  if (to < from + bytes && from < to + bytes) return kInvalidValue;
  return EnqueueCopy("copies", Pointer(to), stream->context, Pointer(from), stream->context, bytes,
                     stream);
}
int cuMemcpyPeerAsync(DevicePointer to, CUctx_st* to_context, DevicePointer from,
                      CUctx_st* from_context, size_t bytes, CUstream_st* stream) {
  return EnqueueCopy("peer_copies", Pointer(to), to_context, Pointer(from), from_context, bytes,
                     stream);
}
int cuMemsetD8Async(DevicePointer to, unsigned char value, size_t bytes, CUstream_st* stream) {
  if (!Holds(stream->context, Pointer(to), bytes)) return kInvalidValue;
  return Enqueue(stream, {[=] { std::memset(Pointer(to), value, bytes); }});
}

// ---- Streams and events ----

int cuStreamCreate(CUstream_st** stream, unsigned) {
  return CurrentContext() == nullptr ? kInvalidContext : Yield(stream, NewStream());
}
int cuStreamSynchronize(CUstream_st* stream) {
  CUevent_st event;
  const int code = cuEventRecord(&event, stream);
  return code != 0 ? code : cuEventSynchronize(&event);
}
int cuStreamWaitEvent(CUstream_st* stream, CUevent_st* event, unsigned) {
  return Enqueue(stream, {nullptr, event->is_reached});
}
int cuLaunchHostFunc(CUstream_st* stream, void (*function)(void*), void* data) {
  return Enqueue(stream, {[=] { function(data); }});
}

int cuEventCreate(CUevent_st** event, unsigned) { return Yield(event, new CUevent_st); }
int cuEventDestroy_v2(CUevent_st* event) {
  delete event;
  return 0;
}
int cuEventRecord(CUevent_st* event, CUstream_st* stream) {
  return Enqueue(stream, {nullptr, nullptr, event->is_reached = std::make_shared<bool>(false)});
}
int cuEventQuery(CUevent_st* event) {
  return IsSignalled(event->is_reached) ? 0 : CUDA_ERROR_NOT_READY;
}
int cuEventSynchronize(CUevent_st* event) {
  Await(event->is_reached);
  return 0;
}

// ---- Kernels ----

// An image is a size, and then a shared library of that size: see nvrtc.cc.
int cuModuleLoadData(CUmod_st** module, const void* image) {
  if (CurrentContext() == nullptr) return kInvalidContext;
  ssize_t size = 0;
  std::memcpy(&size, image, sizeof(size));
  std::string path = std::filesystem::temp_directory_path() / "kernel-XXXXXX";
  const int file = mkstemp(path.data());
  const bool is_written = write(file, static_cast<const char*>(image) + sizeof(size), size) == size;
  close(file);
  void* library = is_written ? dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL) : nullptr;
  unlink(path.c_str());
  if (library == nullptr) {
    std::fprintf(stderr, "%s\n", is_written ? dlerror() : "A kernel could not be written");
    return kInvalidValue;
  }
  return Yield(module,
               new CUmod_st{{reinterpret_cast<SimulatedThread* (*)()>(dlsym(library, "State"))(),
                             reinterpret_cast<decltype(CUfunc_st::run)>(dlsym(library, "Run")),
                             dlsym(library, "synchronizes") != nullptr}});
}

int cuModuleGetFunction(CUfunc_st** function, CUmod_st* module, const char*) {
  return Yield(function, module);
}

int cuLaunchKernel(CUfunc_st* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned threads, unsigned, unsigned, unsigned, CUstream_st* stream, void**,
                   void** extra) {
  const size_t size = extra != nullptr ? *static_cast<size_t*>(extra[3]) : 0;
  if (grid_x == 0 || grid_x >> 31 != 0 || grid_y == 0 || grid_y > 65535 || grid_z != 1 ||
      threads == 0 || threads > 1024 || size > 32764 || size != function->run(nullptr)) {
    return kInvalidValue;
  }
  std::vector<std::max_align_t> arguments(size / sizeof(std::max_align_t) + 1);
  if (size > 0) std::memcpy(arguments.data(), extra[1], size);
  Count("launches");
  // A kernel that copies takes (to, from).
  const auto has_pinned = [&](size_t i) {
    return size >= 2 * sizeof(void*) && Holds(nullptr, static_cast<void**>(extra[1])[i], 1);
  };
  const char* transfer = has_pinned(0) ? "downloads" : has_pinned(1) ? "uploads" : nullptr;
  return Enqueue(stream, {[=] {
                   if (transfer != nullptr) Count(transfer);
                   RunGrid(*function, {grid_x, grid_y, 1}, threads,
                           reinterpret_cast<const char*>(arguments.data()));
                 }});
}

// ---- Graphs ----

int cuStreamBeginCapture_v2(CUstream_st* stream, int) {
  if (stream->captured) return kCapturing;
  stream->captured.emplace();
  stream->next_awaits.clear();
  return 0;
}
int cuStreamGetCaptureInfo_v3(CUstream_st* stream, int* state, uint64_t*, CUgraph_st**,
                              CUgraphNode_st* const** nodes, const CUgraphEdgeData_st**,
                              size_t* count) {
  *state = stream->captured.has_value();
  *nodes = stream->next_awaits.data();
  return Yield(count, stream->next_awaits.size());
}
int cuStreamUpdateCaptureDependencies_v2(CUstream_st* stream, CUgraphNode_st** nodes,
                                         const CUgraphEdgeData_st*, size_t count, unsigned flags) {
  if (!stream->captured || flags != CU_STREAM_SET_CAPTURE_DEPENDENCIES) return kInvalidValue;
  stream->next_awaits.assign(nodes, nodes + count);
  return 0;
}
int cuStreamEndCapture(CUstream_st* stream, CUgraph_st** graph) {
  *graph = new CUgraph_st{*std::move(stream->captured)};
  stream->captured.reset();
  return 0;
}
int cuGraphInstantiateWithFlags(CUgraphExec_st** executable, CUgraph_st* graph,
                                unsigned long long) {
  if (Setting("REFUSES_GRAPHS", 0) != 0) return CUDA_ERROR_OUT_OF_MEMORY;
  return Yield(executable, new CUgraphExec_st{*graph});
}
// Runs the nodes in an order that is as unlike that of their capture as chance and their edges
// allow.
int cuGraphLaunch(CUgraphExec_st* executable, CUstream_st* stream) {
  thread_local std::minstd_rand random(Setting("SEED", 1));
  Count("graph_launches");
  std::set<const CUgraphNode_st*> done;
  const auto is_done = [&](const CUgraphNode_st* node) { return done.count(node) > 0; };
  while (done.size() < executable->nodes.size()) {
    std::vector<const CUgraphNode_st*> ready;
    for (const auto& node : executable->nodes) {
      if (!is_done(node.get()) &&
          std::all_of(node->awaited.begin(), node->awaited.end(), is_done)) {
        ready.push_back(node.get());
      }
    }
    const CUgraphNode_st* next = random() % 4 > 0 ? ready.back() : ready[random() % ready.size()];
    if (next != ready[0]) Count("overtakings");
    if (const int code = Enqueue(stream, next->work)) return code;
    done.insert(next);
  }
  return 0;
}
int cuGraphDestroy(CUgraph_st* graph) {
  delete graph;
  return 0;
}
int cuGraphExecDestroy(CUgraphExec_st* executable) {
  delete executable;
  return 0;
}

}  // extern "C"
}  // namespace headrace::se::cuda::simulator
