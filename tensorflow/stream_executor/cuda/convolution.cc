// Choosing how to convolve. A shape starts with cuDNN's own recommendation. If it keeps coming, the
// routes are timed on its operands, and the fastest is kept.

#include <algorithm>

#include "tensorflow/stream_executor/cuda/cuda_libraries.h"

namespace headrace::se::cuda {
namespace {

constexpr int kRunsBeforeTiming = 2;
constexpr int64_t kMostScratchInTrial = int64_t{1} << 30;

// Lets the routes in a trial use one block in turn.
class CarvedScratch final : public Scratch {
 public:
  explicit CarvedScratch(void* block) : next_(static_cast<char*>(block)) {}

  absl::StatusOr<void*> AllocateBytes(int64_t bytes) override {
    return std::exchange(next_, next_ + ScratchFor(bytes));
  }

 private:
  char* next_;
};

}  // namespace

struct CudaLibraries::ConvolutionChoice : Plan {
  std::vector<Route> routes;   // The best first.
  std::vector<Route> dropped;  // Work that is held back may still refer to these.
  int64_t num_runs = 0;
};

absl::Status CudaLibraries::FindRoutes(ConvolutionPass pass, const WindowShape& shape,
                                       ElementType type, std::vector<Route>& routes) {
  std::optional<Route> by_product = ProductRoute(pass, shape, type);
  if (by_product && by_product->scratch_bytes == 0) {
    routes.push_back(*std::exchange(by_product, std::nullopt));
  }
  absl::Status refusal;
  for (const bool channels_first : {shape.channels_first, !shape.channels_first}) {
    // With channels last, cuDNN takes no doubles, and may lack passes over volumes.
    if (!channels_first && (IsVolume(shape) || type == ElementType::kDouble)) continue;
    refusal.Update(AddCudnnRoutes(pass, shape, type, channels_first, routes));
  }
  if (by_product) routes.push_back(*std::move(by_product));
  return routes.empty() ? refusal : absl::OkStatus();
}

// A route that cannot be tried, for lack of memory or otherwise, just does not win.
void CudaLibraries::PutFastestFirst(std::vector<Route>& routes, TypedOperands data,
                                    Scratch& scratch) {
  const auto competes = [](const Route& route) {
    return route.scratch_bytes <= kMostScratchInTrial;
  };
  int64_t most_bytes = 0;
  for (const Route& route : routes) {
    if (competes(route)) most_bytes = std::max(most_bytes, route.scratch_bytes);
  }
  const absl::StatusOr<void*> block = scratch.AllocateBytes(most_bytes);
  if (!block.ok() || !competes(routes[0])) return;
  auto fastest = routes.begin();
  auto least = std::chrono::nanoseconds::max();
  for (auto route = routes.begin(); route != routes.end(); ++route) {
    const auto run = [&] {
      CarvedScratch carved(*block);
      return route->run(data, carved);
    };
    if (!competes(*route) || !run().ok()) continue;
    const std::chrono::nanoseconds time = queue_.Time(run).value_or(least);
    if (time >= least) continue;
    least = time;
    fastest = route;
  }
  std::rotate(routes.begin(), fastest, fastest + 1);
}

absl::Status CudaLibraries::Convolve(ConvolutionPass pass, const WindowShape& shape,
                                     TypedOperands data, Scratch& scratch) {
  LaunchArguments key(&cudnnConvolutionForward, pass, data.type);
  AppendShape(key, shape);
  const auto prepare = [&](ConvolutionChoice& choice) {
    return FindRoutes(pass, shape, data.type, choice.routes);
  };
  const std::lock_guard lock(mutex_);
  TF_ASSIGN_OR_RETURN(ConvolutionChoice* const choice, PlanFor<ConvolutionChoice>(key, prepare));
  std::vector<Route>& routes = choice->routes;
  if (choice->num_runs++ == kRunsBeforeTiming && times_convolutions_ && routes.size() > 1) {
    PutFastestFirst(routes, data, scratch);
  }
  while (true) {
    absl::Status status = routes[0].run(data, scratch);
    if (status.ok() || routes.size() == 1) return status;
    choice->dropped.push_back(std::move(routes[0]));
    routes.erase(routes.begin());
  }
}

}  // namespace headrace::se::cuda
