// The optimizers' arithmetic, as loops over a run of elements.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace headrace {

// What is the same for every element of one update.
struct UpdateSettings {
  std::array<double, 6> scalars;  // The op's scalar inputs, in order.
  bool flag;                      // Its attribute use_nesterov or update_slots.
};

// Updates `count` elements of each of the op's variables, in one pass.
using UpdateLoop = void (*)(const UpdateSettings& settings, void* const* variables,
                            const void* gradient, int64_t count);

// The loop for this processor's widest vectors, over floats or doubles. Null for an unknown name.
UpdateLoop FindUpdateLoop(std::string_view optimizer, bool is_double);

}  // namespace headrace
