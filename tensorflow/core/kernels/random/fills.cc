// Tensors of independent uniform and normal numbers. A block makes four, or two of a 64-bit type.

#include <numeric>

#include "tensorflow/core/kernels/random/random_source.h"

namespace headrace {
namespace {

template <typename T>
constexpr int kPerBlock = sizeof(T) == 8 ? 2 : 4;

// Calls fill(start, out, count) in parallel for batches of the output, giving each group of
// kPerBlock<T> outputs `stride` blocks. `cost` is that of one output, in ParallelFor's unit.
template <typename T>
absl::Status FillInBatches(KernelContext& ctx, RandomSource& source, uint64_t stride, int64_t cost,
                           absl::FunctionRef<void(const Philox&, T*, int)> fill) {
  constexpr int64_t kBatchSize = int64_t{kBatchBlocks} * kPerBlock<T>;
  TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(0));
  const int64_t n = output->num_elements();
  const Philox start = source.Reserve(ctx, n * kBlocksPerOutput);
  ctx.ParallelFor(
      (n + kBatchSize - 1) / kBatchSize, kBatchSize * cost, [&](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; ++i) {
          fill(start.Skip(i * kBatchBlocks * stride), output->mutable_data<T>() + i * kBatchSize,
               static_cast<int>(std::min(kBatchSize, n - i * kBatchSize)));
        }
      });
  return absl::OkStatus();
}

template <typename T>
int BlocksFor(int count) {
  return (count + kPerBlock<T> - 1) / kPerBlock<T>;
}

Batch<uint32_t> ConsecutiveBlocks(const Philox& start, int count) {
  static const BlockOffsets offsets = [] {
    BlockOffsets consecutive;
    std::iota(consecutive.begin(), consecutive.end(), 0);
    return consecutive;
  }();
  Batch<uint32_t> words;
  GenerateBlocks(start, offsets, count, words);
  return words;
}

template <typename T>
void FillUniform(const Philox& start, T* out, int count) {
  const Batch<uint32_t> words = ConsecutiveBlocks(start, BlocksFor<T>(count));
  for (size_t i = 0; i < count; ++i) {
    if constexpr (std::is_same_v<T, double>) {
      out[i] = UnitDouble(words[2 * i], words[2 * i + 1]);
    } else {
      constexpr int kFractionBits = std::is_same_v<T, float>  ? 23
                                    : std::is_same_v<T, Half> ? 10
                                                              : 7;
      out[i] = static_cast<T>(UnitFloat<kFractionBits>(words[i]));
    }
  }
}

absl::Status Uniform(KernelContext& ctx, RandomSource& source) {
  return Dispatch(kFloatTypes, ctx.output_type(0), [&](auto zero) {
    using T = decltype(zero);
    return FillInBatches<T>(ctx, source, 1, 24, FillUniform<T>);
  });
}
REGISTER_KERNEL("RandomUniform", kCpu, MakeKernel<RandomKernel<Uniform>>);
REGISTER_KERNEL("StatelessRandomUniform", kCpu, MakeKernel<RandomKernel<Uniform>>);

absl::Status UniformInt(KernelContext& ctx, RandomSource& source) {
  const int64_t low = ctx.input(ctx.num_inputs() - 2).IntAt(0);
  const int64_t high = ctx.input(ctx.num_inputs() - 1).IntAt(0);
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  if (low >= high && shape->num_elements() > 0) {
    return errors::InvalidArgument("Need minval < maxval, got ", low, " >= ", high);
  }
  return Dispatch(kIndexTypes, ctx.output_type(0), [&](auto zero) {
    using T = decltype(zero);
    using Unsigned = std::make_unsigned_t<T>;
    const Unsigned range = static_cast<Unsigned>(high) - static_cast<Unsigned>(low);
    return FillInBatches<T>(ctx, source, 1, 64, [&](const Philox& start, T* out, int count) {
      const Batch<uint32_t> words = ConsecutiveBlocks(start, BlocksFor<T>(count));
      for (size_t i = 0; i < count; ++i) {
        const Unsigned bits =
            sizeof(T) == 4 ? words[i] : Philox::Join(words[2 * i], words[2 * i + 1]);
        out[i] = static_cast<T>(static_cast<Unsigned>(low) + bits % range);
      }
    });
  });
}
REGISTER_KERNEL("RandomUniformInt", kCpu, MakeKernel<RandomKernel<UniformInt>>);
REGISTER_KERNEL("StatelessRandomUniformInt", kCpu, MakeKernel<RandomKernel<UniformInt>>);

// The normals of the first `count` blocks, in the precision that T is drawn in.
template <typename T>
auto NormalsFor(const Batch<uint32_t>& words, int count) {
  Batch<std::conditional_t<std::is_same_v<T, double>, double, float>> normals;
  if constexpr (std::is_same_v<T, double>) {
    for (size_t i = 0; i < count; ++i) {
      std::copy_n(NormalPair(&words[4 * i]).data(), 2, &normals[2 * i]);
    }
  } else {
    MakeNormals(words, count, normals);
  }
  return normals;
}

template <typename T>
void FillNormal(const Philox& start, T* out, int count) {
  const int blocks = BlocksFor<T>(count);
  const auto normals = NormalsFor<T>(ConsecutiveBlocks(start, blocks), blocks);
  for (int i = 0; i < count; ++i) out[i] = static_cast<T>(normals[i]);
}

absl::Status Normal(KernelContext& ctx, RandomSource& source) {
  return Dispatch(kFloatTypes, ctx.output_type(0), [&](auto zero) {
    using T = decltype(zero);
    return FillInBatches<T>(ctx, source, 1, 64, FillNormal<T>);
  });
}
REGISTER_KERNEL("RandomStandardNormal", kCpu, MakeKernel<RandomKernel<Normal>>);
REGISTER_KERNEL("StatelessRandomNormal", kCpu, MakeKernel<RandomKernel<Normal>>);

template <typename T>
constexpr uint32_t kTruncatedStride = kPerBlock<T> * kBlocksPerOutput / 4;

// Each group of outputs takes what is within bounds from blocks of its own. A pass gives one more
// block to every group that is still short.
template <typename T>
void FillTruncated(const Philox& start, T* out, int count) {
  constexpr int kGroup = kPerBlock<T>;
  struct Group {
    std::array<T, 2 * kGroup> values;
    int size;
  };
  std::array<Group, kBatchBlocks> groups;
  BlockOffsets offsets = {};
  int waiting = BlocksFor<T>(count);
  for (int i = 0; i < waiting; ++i) {
    offsets[i] = i * kTruncatedStride<T>;
    groups[i].size = 0;
  }
  for (uint64_t pass = 0; waiting > 0; ++pass) {
    Batch<uint32_t> words;
    GenerateBlocks(start.Skip(pass), offsets, waiting, words);
    const auto normals = NormalsFor<T>(words, waiting);
    const int served = std::exchange(waiting, 0);
    for (int i = 0; i < served; ++i) {
      Group& group = groups[offsets[i] / kTruncatedStride<T>];
      for (int j = i * kGroup; j < (i + 1) * kGroup; ++j) {
        group.values[group.size] = static_cast<T>(normals[j]);
        group.size += static_cast<int>(std::abs(normals[j]) < 2);
      }
      offsets[waiting] = offsets[i];
      waiting += static_cast<int>(group.size < kGroup);
    }
  }
  for (size_t i = 0; i < count; ++i) out[i] = groups[i / kGroup].values[i % kGroup];
}

absl::Status Truncated(KernelContext& ctx, RandomSource& source) {
  return Dispatch(kFloatTypes, ctx.output_type(0), [&](auto zero) {
    using T = decltype(zero);
    return FillInBatches<T>(ctx, source, kTruncatedStride<T>, 96, FillTruncated<T>);
  });
}
REGISTER_KERNEL("TruncatedNormal", kCpu, MakeKernel<RandomKernel<Truncated>>);
REGISTER_KERNEL("StatelessTruncatedNormal", kCpu, MakeKernel<RandomKernel<Truncated>>);

}  // namespace
}  // namespace headrace
