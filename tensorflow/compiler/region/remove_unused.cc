#include "tensorflow/compiler/region/passes.h"

namespace headrace {

void RemoveUnused(Listing& listing) {
  std::vector<bool> is_needed(listing.values.size());
  const auto need = [&](const std::vector<Use>& uses) {
    for (const Use& use : uses)
      is_needed[use.value] = !listing.values[use.value].constant.has_value();
  };
  need(listing.outputs);
  for (auto at = listing.instructions.rbegin(); at != listing.instructions.rend(); ++at) {
    if (at->is_kept || std::any_of(at->results.begin(), at->results.end(),
                                   [&](ValueId result) { return is_needed[result]; })) {
      need(at->operands);
    } else {
      *at = {};
    }
  }
}

}  // namespace headrace
