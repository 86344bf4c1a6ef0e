// Distributions that take a parameter, drawn by rejection.

#include <limits>

#include "tensorflow/core/codegen/special_functions.h"
#include "tensorflow/core/kernels/math/broadcast.h"
#include "tensorflow/core/kernels/random/random_source.h"

namespace headrace {
namespace {

// The numbers for one sample. A block makes two of one kind, which are used last first.
class Draws {
 public:
  explicit Draws(const Philox& start) : next_(start) {}

  double Uniform() {
    return Take(spare_uniform_, [](const uint32_t* block) {
      return std::array{UnitDouble(block[0], block[1]), UnitDouble(block[2], block[3])};
    });
  }
  double Normal() { return Take(spare_normal_, NormalPair); }

 private:
  double Take(std::optional<double>& spare, std::array<double, 2> (*make_pair)(const uint32_t*)) {
    if (spare) return *std::exchange(spare, std::nullopt);
    const std::array<double, 2> pair = make_pair(next_.Generate().data());
    ++next_.position;
    spare = pair[0];
    return pair[1];
  }

  Philox next_;
  std::optional<double> spare_uniform_;
  std::optional<double> spare_normal_;
};

// Marsaglia and Tsang, "A simple method for generating gamma variables".
double DrawGamma(double alpha, Draws& draws) {
  if (!(alpha > 0)) return std::numeric_limits<double>::quiet_NaN();
  if (std::isinf(alpha)) return alpha;
  if (alpha == 1) return -std::log1p(-draws.Uniform());
  const double d = (alpha < 1 ? alpha + 1 : alpha) - 1.0 / 3;
  const double c = 1 / (3 * std::sqrt(d));
  while (true) {
    const double x = draws.Normal();
    const double root = 1 + c * x;
    if (root <= 0) continue;
    const double v = root * root * root;
    const double u = draws.Uniform();
    if (u < 1 - 0.0331 * (x * x) * (x * x) || std::log(u) < x * x / 2 + d * (1 - v + std::log(v))) {
      return d * v * (alpha < 1 ? std::pow(draws.Uniform(), 1 / alpha) : 1);
    }
  }
}

double DrawPoisson(double rate, Draws& draws) {
  if (rate < 10) {  // Counts arrivals.
    const double floor = std::exp(-rate);
    int count = 0;
    for (double product = draws.Uniform(); product > floor; product *= draws.Uniform()) ++count;
    return count;
  }
  if (!std::isfinite(rate)) return rate;
  // Hoermann, "The transformed rejection method for generating Poisson random variables" (PTRS).
  const double b = 0.931 + 2.53 * std::sqrt(rate);
  const double a = -0.059 + 0.02483 * b;
  while (true) {
    const double u = draws.Uniform() - 0.5;
    const double v = draws.Uniform();
    const double margin = 0.5 - std::abs(u);
    const double k = std::floor((2 * a / margin + b) * u + rate + 0.43);
    if (margin >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return k;
    if (k < 0 || (margin < 0.013 && v > margin)) continue;
    const double height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (margin * margin) + b);
    if (std::log(height) <= k * std::log(rate) - rate - special::LogGamma(k + 1)) return k;
  }
}

template <double (*kDraw)(double, Draws&)>
absl::Status DrawPerParameter(KernelContext& ctx, RandomSource& source) {
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  TF_ASSIGN_OR_RETURN(const Tensor parameters, Converted(ctx, ctx.input(1), DataType::kDouble));
  TF_ASSIGN_OR_RETURN(Tensor samples, ctx.AllocateTemp(DataType::kDouble, *shape));
  const int64_t n = samples.num_elements();
  const int64_t count = parameters.num_elements();
  const Philox start = source.Reserve(ctx, n * kBlocksPerOutput);
  ctx.ParallelFor(n, 2048, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      // The stream goes through all samples of one parameter before the next.
      Draws draws(start.Skip((i % count * (n / count) + i / count) * kBlocksPerOutput));
      samples.mutable_data<double>()[i] = kDraw(parameters.data<double>()[i % count], draws);
    }
  });
  return SetConvertedOutput(ctx, 0, samples);
}
REGISTER_KERNEL("RandomGamma", kCpu, MakeKernel<RandomKernel<DrawPerParameter<DrawGamma>>>);
REGISTER_KERNEL("RandomPoissonV2", kCpu, MakeKernel<RandomKernel<DrawPerParameter<DrawPoisson>>>);

// A standard normal within [low, high], by Robert's "Simulation of truncated normal variables".
// Whichever proposal is used, a good share of the tries succeed.
double DrawBoundedNormal(double low, double high, Draws& draws) {
  if (high < 0) return -DrawBoundedNormal(-high, -low, draws);
  constexpr double kFarOut = 1e9;  // From here on, the excess over `low` is lost to rounding.
  if (low > kFarOut) return low;
  const double peak = std::max(low, 0.0);
  const double rate = (peak + std::sqrt(peak * peak + 4)) / 2;
  while (true) {
    double z = 0;
    double log_chance = 0;
    if ((high - low) * rate < 2) {
      z = low + (high - low) * draws.Uniform();
      log_chance = (peak - z) * (peak + z) / 2;
    } else if (low > 0) {
      z = low - std::log1p(-draws.Uniform()) / rate;
      log_chance = -(z - rate) * (z - rate) / 2;
    } else {
      z = draws.Normal();
    }
    if (z < low || z > high) continue;
    if (log_chance == 0 || draws.Uniform() < std::exp(log_chance)) return z;
  }
}

absl::Status ParameterizedTruncatedNormal(KernelContext& ctx, RandomSource& source) {
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  TF_ASSIGN_OR_RETURN(Tensor samples, ctx.AllocateTemp(DataType::kDouble, *shape));
  const int64_t n = samples.num_elements();
  if (n == 0) return SetConvertedOutput(ctx, 0, samples);
  std::vector<std::array<double, 4>> rows(shape->dim(0));
  for (int i = 0; i < 4; ++i) {
    TF_ASSIGN_OR_RETURN(const Tensor given, Converted(ctx, ctx.input(i + 1), DataType::kDouble));
    for (size_t row = 0; row < rows.size(); ++row) {
      rows[row][i] = given.data<double>()[given.num_elements() == 1 ? 0 : row];
    }
  }
  for (const auto& [mean, stddev, min, max] : rows) {
    if (std::isfinite(mean) && std::isfinite(stddev) && stddev > 0 && min < max) continue;
    return errors::InvalidArgument("Invalid parameters: mean ", mean, ", stddev ", stddev,
                                   ", minval ", min, ", maxval ", max);
  }
  const int64_t per_row = n / shape->dim(0);
  const Philox start = source.Reserve(ctx, n * kBlocksPerOutput);
  ctx.ParallelFor(n, 1024, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const auto [mean, stddev, min, max] = rows[i / per_row];
      Draws draws(start.Skip(i * kBlocksPerOutput));
      const double z = DrawBoundedNormal((min - mean) / stddev, (max - mean) / stddev, draws);
      // An infinite z means that the whole range is far out: its nearer end is taken.
      const double x = std::isinf(z) ? mean : mean + z * stddev;
      samples.mutable_data<double>()[i] = std::clamp(x, min, max);
    }
  });
  return SetConvertedOutput(ctx, 0, samples);
}
REGISTER_KERNEL("ParameterizedTruncatedNormal", kCpu,
                MakeKernel<RandomKernel<ParameterizedTruncatedNormal>>);

// Keeping P(alpha, x) fixed, dx / dalpha = -(dP / dalpha) / density.
double GammaSampleSlope(double alpha, double x) {
  if (x == 0) return 0;
  const double log_density = (alpha - 1) * std::log(x) - x - special::LogGamma(alpha);
  return -special::LowerGammaSlope(alpha, x) * std::exp(-log_density);
}

absl::Status RandomGammaGrad(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  std::array<Tensor, 2> inputs;
  for (const int i : {0, 1}) {
    TF_ASSIGN_OR_RETURN(inputs[i], Converted(ctx, ctx.input(i), DataType::kDouble));
    TF_ASSIGN_OR_RETURN(inputs[i], Expanded(ctx, inputs[i], *shape));
  }
  TF_ASSIGN_OR_RETURN(Tensor slopes, ctx.AllocateTemp(DataType::kDouble, *shape));
  ctx.ParallelFor(slopes.num_elements(), 8192, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      slopes.mutable_data<double>()[i] =
          GammaSampleSlope(inputs[0].data<double>()[i], inputs[1].data<double>()[i]);
    }
  });
  return SetConvertedOutput(ctx, 0, slopes);
}
REGISTER_KERNEL("RandomGammaGrad", kCpu, RandomGammaGrad);

}  // namespace
}  // namespace headrace
