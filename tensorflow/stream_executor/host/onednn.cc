#include "tensorflow/stream_executor/host/onednn.h"

#include <map>
#include <mutex>
#include <optional>

#include "absl/strings/match.h"
#include "oneapi/dnnl/dnnl_threadpool.hpp"

namespace headrace::se {
namespace {

using Layout = dnnl::memory::desc;
using Tag = dnnl::memory::format_tag;

class OneDnnPool final : public dnnl::threadpool_interop::threadpool_iface {
 public:
  explicit OneDnnPool(ThreadPool& pool) : pool_(pool) {}

  int get_num_threads() const override { return pool_.size(); }
  bool get_in_parallel() const override { return ThreadPool::InParallelRegion(); }
  uint64_t get_flags() const override { return 0; }
  void wait() override {}

  void parallel_for(int count, const std::function<void(int, int)>& body) override {
    pool_.ForEach(count, [&](int64_t i) { body(static_cast<int>(i), count); });
  }

 private:
  ThreadPool& pool_;
};

const dnnl::engine& CpuEngine() {
  static const auto& engine = *new dnnl::engine(dnnl::engine::kind::cpu, 0);
  return engine;
}

// A convolution in oneDNN's terms, with our layouts.
struct Problem {
  explicit Problem(const WindowShape& s) {
    const bool is_flat = s.axes[0].input == 1 && s.axes[0].output == 1 && s.axes[0].window == 1;
    dnnl::memory::dims x_sizes = {s.batch, s.input_channels};
    dnnl::memory::dims y_sizes = {s.batch, s.output_channels};
    dnnl::memory::dims filter_sizes = {s.output_channels / s.groups, s.input_channels / s.groups};
    if (s.groups > 1) filter_sizes.insert(filter_sizes.begin(), s.groups);
    for (int i = is_flat ? 1 : 0; i < 3; ++i) {
      const WindowAxis& a = s.axes[i];
      x_sizes.push_back(a.input);
      y_sizes.push_back(a.output);
      filter_sizes.push_back(a.window);
      strides.push_back(a.stride);
      gaps.push_back(a.dilation - 1);
      before.push_back(a.pad);
      const int64_t reach = (a.output - 1) * a.stride + (a.window - 1) * a.dilation + 1;
      after.push_back(std::max<int64_t>(reach - a.input - a.pad, 0));
    }
    const Tag data = is_flat ? Tag::nhwc : Tag::ndhwc;
    const Tag weights =
        s.groups > 1 ? (is_flat ? Tag::hwigo : Tag::dhwigo) : (is_flat ? Tag::hwio : Tag::dhwio);
    x = {x_sizes, dnnl::memory::data_type::f32, data};
    y = {y_sizes, dnnl::memory::data_type::f32, data};
    filter = {filter_sizes, dnnl::memory::data_type::f32, weights};
  }

  Layout x, y, filter;
  dnnl::memory::dims strides, gaps, before, after;
};

// A primitive with the reorders between our layouts and those that it chose. Thread-safe.
class PreparedConvolution {
 public:
  PreparedConvolution(ConvolutionPass pass, const WindowShape& shape) {
    const Problem p(shape);
    // For one layer at a time, reordering the images costs more than a blocked layout gains.
    const Layout& x = p.x;
    const Layout& y = p.y;
    const Layout filter(p.filter.get_dims(), p.filter.get_data_type(), Tag::any);
    constexpr auto kDirect = dnnl::algorithm::convolution_direct;
    const dnnl::convolution_forward::primitive_desc forward(
        CpuEngine(), dnnl::prop_kind::forward_training, kDirect, x, filter, y, p.strides, p.gaps,
        p.before, p.after, LeasedScratch());
    if (pass == ConvolutionPass::kForward) {
      Adopt(forward, {{{DNNL_ARG_SRC, p.x}, {DNNL_ARG_WEIGHTS, p.filter}, {DNNL_ARG_DST, p.y}}});
    } else if (pass == ConvolutionPass::kInputGradient) {
      Adopt(dnnl::convolution_backward_data::primitive_desc(CpuEngine(), kDirect, x, filter, y,
                                                            p.strides, p.gaps, p.before, p.after,
                                                            forward, LeasedScratch()),
            {{{DNNL_ARG_DIFF_DST, p.y}, {DNNL_ARG_WEIGHTS, p.filter}, {DNNL_ARG_DIFF_SRC, p.x}}});
    } else {
      Adopt(dnnl::convolution_backward_weights::primitive_desc(CpuEngine(), kDirect, x, filter, y,
                                                               p.strides, p.gaps, p.before, p.after,
                                                               forward, LeasedScratch()),
            {{{DNNL_ARG_SRC, p.x}, {DNNL_ARG_DIFF_DST, p.y}, {DNNL_ARG_DIFF_WEIGHTS, p.filter}}});
    }
  }

  bool is_reference() const { return is_reference_; }

  absl::Status Run(dnnl::stream& stream, Operands<float> data, Scratch& scratch) const {
    const float* pointers[] = {data.a, data.b, data.result};
    std::unordered_map<int, dnnl::memory> arguments;
    dnnl::memory ours;
    for (int i = 0; i <= kResult; ++i) {
      const Operand& operand = operands_[i];
      ours = dnnl::memory(operand.ours, CpuEngine(), const_cast<float*>(pointers[i]));
      dnnl::memory& theirs = arguments[operand.role] = ours;
      if (!operand.reorder) continue;
      TF_ASSIGN_OR_RETURN(theirs, Lease(operand.theirs, scratch));
      if (i != kResult) operand.reorder->execute(stream, ours, theirs);
    }
    TF_ASSIGN_OR_RETURN(arguments[DNNL_ARG_SCRATCHPAD], Lease(scratchpad_, scratch));
    primitive_.execute(stream, arguments);
    const Operand& result = operands_[kResult];
    if (result.reorder) result.reorder->execute(stream, arguments[result.role], ours);
    return absl::OkStatus();
  }

 private:
  static constexpr int kResult = 2;

  struct Operand {
    int role;
    Layout ours;
    Layout theirs = {};
    std::optional<dnnl::reorder> reorder = {};
  };

  // A primitive that owned its scratch memory could not be run by two steps at once.
  static dnnl::primitive_attr LeasedScratch() {
    dnnl::primitive_attr attributes;
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
    return attributes;
  }

  static absl::StatusOr<dnnl::memory> Lease(const Layout& layout, Scratch& scratch) {
    TF_ASSIGN_OR_RETURN(void* data, scratch.AllocateBytes(layout.get_size()));
    return dnnl::memory(layout, CpuEngine(), data);
  }

  void Adopt(const dnnl::primitive_desc& description, std::array<Operand, 3> operands) {
    primitive_ = dnnl::primitive(description);
    is_reference_ = absl::StartsWith(description.impl_info_str(), "ref");
    scratchpad_ = description.scratchpad_desc();
    operands_ = std::move(operands);
    for (Operand& operand : operands_) {
      operand.theirs = description.query_md(dnnl::query::exec_arg_md, operand.role);
      if (operand.theirs == operand.ours) continue;
      const bool is_result = &operand == &operands_[kResult];
      operand.reorder.emplace(
          dnnl::reorder::primitive_desc(CpuEngine(), is_result ? operand.theirs : operand.ours,
                                        CpuEngine(), is_result ? operand.ours : operand.theirs));
    }
  }

  dnnl::primitive primitive_;
  bool is_reference_ = false;
  Layout scratchpad_;
  std::array<Operand, 3> operands_;
};

std::shared_ptr<const PreparedConvolution> Prepare(ConvolutionPass pass, const WindowShape& s,
                                                   int threads) {
  constexpr size_t kMostShapes = 1024;
  static std::mutex mutex;
  static auto& cache = *new std::map<std::vector<int64_t>, std::shared_ptr<PreparedConvolution>>;
  std::vector<int64_t> key = {static_cast<int>(pass), threads,           s.batch,
                              s.input_channels,       s.output_channels, s.groups};
  for (const WindowAxis& a : s.axes) {
    key.insert(key.end(), {a.input, a.output, a.window, a.stride, a.dilation, a.pad});
  }
  const std::lock_guard lock(mutex);
  if (const auto found = cache.find(key); found != cache.end()) return found->second;
  if (cache.size() == kMostShapes) cache.clear();
  dnnl_threadpool_interop_set_max_concurrency(threads);
  return cache[key] = std::make_shared<PreparedConvolution>(pass, s);
}

absl::Status OneDnnFailure(dnnl_status_t status, const char* what) {
  return status == dnnl_out_of_memory ? errors::ResourceExhausted("OOM in oneDNN: ", what)
                                      : errors::Unimplemented("oneDNN: ", what);
}

}  // namespace

absl::Status OneDnnGemm(ThreadPool& pool, const GemmShape& s, const float* a, const float* b,
                        float* c) {
  OneDnnPool threads(pool);
  const dnnl_status_t status = dnnl_threadpool_interop_sgemm(
      s.transpose_a ? 'T' : 'N', s.transpose_b ? 'T' : 'N', s.m, s.n, s.k, 1, a,
      s.transpose_a ? s.m : s.k, b, s.transpose_b ? s.k : s.n, 0, c, s.n, &threads);
  return status == dnnl_success ? absl::OkStatus() : OneDnnFailure(status, "sgemm failed");
}

bool OneDnnIsOptimizedFor(ThreadPool& pool, ConvolutionPass pass, const WindowShape& shape) {
  try {
    return !Prepare(pass, shape, pool.size())->is_reference();
  } catch (const dnnl::error&) {
    return false;
  }
}

absl::Status OneDnnConvolve(ThreadPool& pool, ConvolutionPass pass, const WindowShape& shape,
                            Operands<float> data, Scratch& scratch) {
  try {
    OneDnnPool threads(pool);
    dnnl::stream stream = dnnl::threadpool_interop::make_stream(CpuEngine(), &threads);
    return Prepare(pass, shape, pool.size())->Run(stream, data, scratch);
  } catch (const dnnl::error& error) {
    return OneDnnFailure(error.status, error.what());
  }
}

}  // namespace headrace::se
