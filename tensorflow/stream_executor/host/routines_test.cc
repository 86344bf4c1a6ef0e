// Each routine against the definition, on seeded random shapes.

#include <map>

#include "gtest/gtest.h"
#include "tensorflow/stream_executor/host/direct_convolution.h"
#include "tensorflow/stream_executor/host/few_rows.h"
#include "tensorflow/stream_executor/host/gemm.h"
#include "tensorflow/stream_executor/host/host_dnn.h"
#include "tensorflow/stream_executor/host/host_platform.h"
#include "tensorflow/stream_executor/host/onednn.h"
#include "tensorflow/stream_executor/host/testing.h"
#include "tensorflow/stream_executor/host/winograd.h"

namespace headrace::se {
namespace {

int64_t OneOf(std::mt19937& random, std::initializer_list<int64_t> choices) {
  return choices.begin()[random() % choices.size()];
}

GemmShape RandomGemm(std::mt19937& random) {
  const auto size = [&] { return OneOf(random, {1, 2, 5, 7, 8, 16, 17, 37, 128, 300, 530}); };
  const GemmShape s = {size(), size(), size(), random() % 2 == 0, random() % 2 == 0};
  return s.m * s.n * s.k > 1500000 ? RandomGemm(random) : s;
}

template <typename T>
void CheckGemm(const GemmShape& s, std::mt19937& random) {
  SCOPED_TRACE(absl::StrCat(s.m, "x", s.n, "x", s.k, " ", s.transpose_a, s.transpose_b));
  const std::vector<T> a = SmallIntegers<T>(s.m * s.k, random);
  const std::vector<T> b = SmallIntegers<T>(s.k * s.n, random);
  std::vector<T> expected(s.m * s.n);
  for (int64_t i = 0; i < s.m * s.n; ++i) {
    const int64_t row = i / s.n;
    const int64_t column = i % s.n;
    for (int64_t p = 0; p < s.k; ++p) {
      expected[i] += a[s.transpose_a ? p * s.m + row : row * s.k + p] *
                     b[s.transpose_b ? column * s.k + p : p * s.n + column];
    }
  }
  ThreadPool& pool = ThreadPool::Shared(static_cast<int>(OneOf(random, {1, 3})));
  std::vector<T> c(s.m * s.n, NAN);
  ASSERT_TRUE(PackedGemm<T>(pool, s, {a.data(), b.data(), c.data()}).ok());
  EXPECT_EQ(c, expected);
  if constexpr (std::is_same_v<T, float>) {
    c.assign(c.size(), NAN);
    ASSERT_TRUE(OneDnnGemm(pool, s, a.data(), b.data(), c.data()).ok());
    EXPECT_EQ(c, expected);
    if (!HasFewRows(s)) return;
    c.assign(c.size(), NAN);
    FewRowsGemm(pool, s, {a.data(), b.data(), c.data()});
    EXPECT_EQ(c, expected);
  }
}

TEST(HostRoutinesTest, MatrixProductsFollowTheDefinition) {
  std::mt19937 random(1);
  for (int i = 0; i < 100; ++i) {
    CheckGemm<float>(RandomGemm(random), random);
    CheckGemm<double>(RandomGemm(random), random);
  }
  for (int64_t rows = 3; rows <= 8; ++rows) {
    for (const bool transpose_b : {false, true}) {
      const GemmShape s = {rows, OneOf(random, {512, 531, 1100}), 254 + rows, false, transpose_b};
      ASSERT_TRUE(HasFewRows(s));
      CheckGemm<float>(s, random);
    }
  }
}

WindowShape RandomConvolution(std::mt19937& random) {
  WindowShape s;
  s.batch = OneOf(random, {1, 2, 3});
  s.groups = OneOf(random, {1, 1, 1, 3, 8});
  s.input_channels = s.groups * OneOf(random, {1, 1, 3, 8, 128});
  s.output_channels = s.groups * OneOf(random, {1, 1, 2, 16, 19});
  for (int i = random() % 4 == 0 ? 0 : 1; i < 3; ++i) {
    WindowAxis& a = s.axes[i];
    a.input = i == 2 && random() % 8 == 0 ? 300 : OneOf(random, {1, 2, 5, 8, 19});
    a.window = OneOf(random, {1, 2, 3, 5});
    a.stride = OneOf(random, {1, 1, 2, 3});
    a.dilation = OneOf(random, {1, 1, 2});
    a.pad = OneOf(random, {0, 0, 1, 4});
    const int64_t reach = (a.window - 1) * a.dilation + 1;
    const int64_t padded = std::max(a.pad + a.input + OneOf(random, {0, 1}), reach);
    a.output = (padded - reach) / a.stride + 1;
  }
  const int64_t work =
      s.batch * s.output_pixels() * s.taps() * s.input_channels / s.groups * s.output_channels;
  return work < 400000 ? s : RandomConvolution(random);
}

// Every pass adds up the same triples of an element of x, one of the filter and one of y.
template <typename T>
std::vector<T> ConvolveByDefinition(ConvolutionPass pass, const WindowShape& s,
                                    ConvolutionData<T> data) {
  std::vector<T>& result = data.MadeBy(pass);
  result.assign(result.size(), 0);
  const int64_t group_in = s.input_channels / s.groups;
  for (int64_t out = 0; out < s.batch * s.output_pixels(); ++out) {
    for (int64_t tap = 0; tap < s.taps(); ++tap) {
      int64_t in = 0;
      bool is_inside = true;
      int64_t o = out;
      for (int64_t i = 2, k = tap, scale = 1; i >= 0; --i) {
        const WindowAxis& a = s.axes[i];
        const int64_t at = o % a.output * a.stride - a.pad + k % a.window * a.dilation;
        is_inside &= at >= 0 && at < a.input;
        in += at * std::exchange(scale, scale * a.input);
        o /= a.output;
        k /= a.window;
      }
      in += o * s.input_pixels();
      for (int64_t i = 0; is_inside && i < group_in * s.output_channels; ++i) {
        const int64_t channel = i % s.output_channels;
        const int64_t group = channel / (s.output_channels / s.groups);
        T& x = data.x[in * s.input_channels + group * group_in + i / s.output_channels];
        T& weight = data.filter[tap * group_in * s.output_channels + i];
        T& y = data.y[out * s.output_channels + channel];
        if (pass == ConvolutionPass::kForward) y += x * weight;
        if (pass == ConvolutionPass::kInputGradient) x += y * weight;
        if (pass == ConvolutionPass::kFilterGradient) weight += x * y;
      }
    }
  }
  return result;
}

template <typename T, typename Routine>
void CheckConvolution(const WindowShape& shape, int threads, Routine routine,
                      std::mt19937& random) {
  for (const ConvolutionPass pass : kEveryPass) {
    ConvolutionData<T> data(shape, random);
    const std::vector<T> expected = ConvolveByDefinition(pass, shape, data);
    RecyclingScratch scratch;
    ASSERT_EQ(routine(ThreadPool::Shared(threads), pass, shape, data.OperandsOf(pass), scratch),
              absl::OkStatus());
    ASSERT_EQ(data.MadeBy(pass), expected) << "pass " << static_cast<int>(pass);
  }
}

template <typename T, typename Routine>
void CheckConvolutions(int count, Routine routine, bool (*fits)(const WindowShape&) = nullptr) {
  std::mt19937 random(2);
  for (int i = 0; i < count; ++i) {
    SCOPED_TRACE(testing::Message() << "shape " << i);
    const WindowShape shape = RandomConvolution(random);
    if (fits == nullptr || fits(shape)) CheckConvolution<T>(shape, 1 + i % 3, routine, random);
  }
}

TEST(HostRoutinesTest, DirectConvolutionFollowsTheDefinition) {
  const auto direct = [](auto& pool, auto pass, auto& shape, auto data, auto& scratch) {
    return DirectConvolve(pool, pass, shape, data, {}, scratch);
  };
  CheckConvolutions<float>(200, direct);
  CheckConvolutions<double>(50, direct);
}

TEST(HostRoutinesTest, OneDnnConvolutionFollowsTheDefinition) {
  CheckConvolutions<float>(200, OneDnnConvolve, FitsOneDnn);
}

TEST(HostRoutinesTest, TheChosenConvolutionFollowsTheDefinition) {
  const auto chosen = [](auto& pool, auto pass, auto& shape, auto data, auto& scratch) {
    return NewHostDnn(pool)->Convolve(pass, shape, data, scratch);
  };
  CheckConvolutions<float>(200, chosen);
  // Shapes that oneDNN gets wrong.
  const WindowAxis halving = {32, 16, /*window=*/1, /*stride=*/2};
  const WindowAxis shallow = {2, 2, /*window=*/5, /*stride=*/2, /*dilation=*/1, /*pad=*/4};
  std::mt19937 random(3);
  CheckConvolution<float>({32, {WindowAxis(), halving, halving}, 4, 8}, 2, chosen, random);
  CheckConvolution<float>({2, {shallow, {19, 18, 2}, {2, 1, 2}}, 3, 3, 3}, 3, chosen, random);
  // A filter as wide as its input, as on text, for which oneDNN may have only its reference loop.
  CheckConvolution<float>({4, {WindowAxis(), {20, 18, 3}, {16, 1, 16}}, 1, 8}, 2, chosen, random);
}

// Keeps what is packed, as if the weights never changed.
class KeepingScratch final : public Scratch {
 public:
  absl::StatusOr<void*> AllocateBytes(int64_t bytes) override {
    return memory_.AllocateBytes(bytes);
  }

  absl::StatusOr<const void*> KeptWeights(absl::Span<const int64_t> layout, int64_t bytes,
                                          absl::FunctionRef<void(void*)> pack) override {
    void*& kept = kept_[{layout.begin(), layout.end()}];
    if (kept == nullptr) pack(kept = *AllocateBytes(bytes));
    return kept;
  }

 private:
  RecyclingScratch memory_;
  std::map<std::vector<int64_t>, void*> kept_;
};

// Gives `routine` a random epilogue, twice, and compares with applying that to `plain`.
void CheckEpilogue(const std::vector<float>& plain, int64_t columns, std::mt19937& random,
                   absl::FunctionRef<absl::Status(float*, const Epilogue&, Scratch&)> routine) {
  const std::vector<float> scale = SmallIntegers<float>(columns, random);
  const std::vector<float> bias = SmallIntegers<float>(columns, random);
  const std::vector<float> addend = SmallIntegers<float>(plain.size(), random);
  std::vector<float> result = addend;
  const auto maybe = [&](const float* data) {
    return columns > 0 && random() % 2 ? data : nullptr;
  };
  Epilogue e = {maybe(scale.data()), maybe(bias.data()), maybe(addend.data())};
  if (e.scale == nullptr && e.addend != nullptr) e.addend = result.data();
  if (columns > 0 && random() % 2 == 0) e.low = 0;
  if (e.low == 0 && random() % 2 == 0) e.high = 6;
  KeepingScratch scratch;
  for (int call = 0; call < 2; ++call) {
    std::copy(addend.begin(), addend.end(), result.begin());
    ASSERT_EQ(routine(result.data(), e, scratch), absl::OkStatus());
    for (size_t i = 0; i < plain.size(); ++i) {
      const float expected = plain[i] * (e.scale ? scale[i % columns] : 1) +
                             (e.bias ? bias[i % columns] : 0) + (e.addend ? addend[i] : 0);
      ASSERT_NEAR(result[i], std::clamp(expected, e.low, e.high), 0.01) << "element " << i;
    }
  }
}

WindowShape RandomWinogradShape(std::mt19937& random) {
  const int64_t window = OneOf(random, {3, 5});
  const auto axis = [&] {
    const int64_t input = OneOf(random, {5, 8, 13});
    const int64_t pad = OneOf(random, {0, window / 2, window});
    return WindowAxis{input, input + 2 * pad - window + 1, window, 1, 1, pad};
  };
  return {OneOf(random, {1, 4}),
          {{{}, axis(), axis()}},
          OneOf(random, {8, 16}),
          OneOf(random, {16, 24})};
}

TEST(HostRoutinesTest, FusedRoutinesApplyTheirEpilogues) {
  std::mt19937 random(3);
  ThreadPool& pool = ThreadPool::Shared(3);
  const std::unique_ptr<Stream> stream = *(*HostPlatform().ExecutorFor(0))->CreateStream(pool);
  for (int i = 0; i < 120; ++i) {
    SCOPED_TRACE(i);
    const auto size = [&] { return OneOf(random, {1, 7, 20, 64, 300}); };
    const GemmShape g = {size(), size(), size(), random() % 2 == 0, random() % 2 == 0};
    const std::vector<float> a = SmallIntegers<float>(g.m * g.k, random);
    const std::vector<float> b = SmallIntegers<float>(g.k * g.n, random);
    std::vector<float> c(g.m * g.n);
    ASSERT_TRUE(stream->blas().Gemm(g, a.data(), b.data(), c.data()).ok());
    CheckEpilogue(c, g.n, random, [&](float* result, const Epilogue& e, Scratch& scratch) {
      return stream->blas().FusedGemm(g, {a.data(), b.data(), result}, e, scratch);
    });

    const WindowShape s = i % 4 == 0 ? RandomWinogradShape(random) : RandomConvolution(random);
    for (const ConvolutionPass pass : kEveryPass) {
      ConvolutionData<float> data(s, random);
      Operands<float> operands = data.OperandsOf(pass);
      RecyclingScratch memory;
      ASSERT_TRUE(DirectConvolve(pool, pass, s, operands, {}, memory).ok());
      const int64_t columns[] = {s.output_channels, s.input_channels, 0};
      CheckEpilogue(data.MadeBy(pass), columns[static_cast<int>(pass)], random,
                    [&](float* result, const Epilogue& e, Scratch& scratch) {
                      operands.result = result;
                      return FitsWinograd(s)
                                 ? WinogradConvolve(pool, pass, s, operands, e, scratch)
                                 : stream->dnn().FusedConvolve(pass, s, operands, e, scratch);
                    });
    }
  }
}

TEST(HostPlatformTest, StreamsCopyAndOrderWork) {
  StreamExecutor& executor = **HostPlatform().ExecutorFor(0);
  EXPECT_FALSE(HostPlatform().ExecutorFor(HostPlatform().device_count()).ok());
  EXPECT_EQ(executor.Allocate(executor.memory_size() + 1), nullptr);
  const std::unique_ptr<Stream> stream = *executor.CreateStream(ThreadPool::Shared(2));
  std::vector<char> data(1 << 20, 7);
  void* memory = executor.Allocate(1 << 20);
  absl::Status status = stream->Copy(CopyKind::kHostToDevice, memory, data.data(), 1 << 20);
  status.Update(stream->Zero(memory, 1 << 19));
  status.Update(stream->Copy(CopyKind::kDeviceToHost, data.data(), memory, 1 << 20));
  const std::unique_ptr<Event> copied = *stream->Record();
  status.Update(stream->WaitFor(*copied));
  int64_t sevens = 0;
  status.Update(stream->Then([&] { sevens = std::count(data.begin(), data.end(), 7); }));
  status.Update(stream->Synchronize());
  EXPECT_EQ(status, absl::OkStatus());
  EXPECT_TRUE(copied->IsReached());
  EXPECT_EQ(sevens, 1 << 19);
  executor.Deallocate(memory);
}

}  // namespace
}  // namespace headrace::se
