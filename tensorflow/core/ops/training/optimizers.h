// The optimizers' update ops. Each optimizer X has up to four: ApplyX, SparseApplyX, ResourceApplyX
// and ResourceSparseApplyX.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tensorflow/core/framework/node_info.h"

namespace headrace {

struct OptimizerOp {
  std::string_view optimizer;  // "Adam"
  std::string name;            // "ResourceApplyAdam"
};

// Every op of the family. It may be called while the library loads.
std::vector<OptimizerOp> OptimizerOps();

// The roles of an update's inputs. The variables come first.
struct OptimizerInputs {
  explicit OptimizerInputs(const OpDef& op);

  int num_variables = 0;
  int gradient = 0;
  int indices = -1;  // Only in a sparse update.
  std::vector<int> scalars;
};

}  // namespace headrace
