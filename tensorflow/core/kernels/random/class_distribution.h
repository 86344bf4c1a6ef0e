// The distributions that candidate samplers draw from.
#pragma once

#include <memory>

#include "tensorflow/core/framework/node_info.h"
#include "tensorflow/core/kernels/random/philox.h"

namespace headrace {

// A distribution over the classes [0, range_max). Not thread-safe.
class ClassDistribution {
 public:
  // The one that the sampler's op and attributes describe.
  static absl::StatusOr<std::unique_ptr<ClassDistribution>> FromNode(const NodeInfo& node);

  virtual ~ClassDistribution() = default;

  virtual int64_t Draw(PhiloxReader& random) const = 0;
  virtual double Probability(int64_t id) const = 0;

  // Tells a distribution that learns of one more true class.
  virtual void Observe(int64_t /*id*/) {}
};

}  // namespace headrace
