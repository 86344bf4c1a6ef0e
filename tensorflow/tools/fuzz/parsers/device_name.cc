#include "tensorflow/core/graph/device_name.h"

#include "tensorflow/tools/fuzz/parsers/target.h"

namespace headrace::fuzz {
namespace {

Inputs DeviceNameSeeds() {
  return {DeviceName{"worker", 0, 12, "GPU", 3}.ToString(), "/job:*/cpu:0", "gpu:*", "/device:CPU"};
}

absl::Status ReadDeviceName(std::string_view text) {
  TF_ASSIGN_OR_RETURN(const DeviceName name, DeviceName::Parse(text));
  const absl::StatusOr<DeviceName> again = DeviceName::Parse(name.ToString());
  Require(again.ok() && again->ToString() == name.ToString() && again->IsCompatibleWith(name),
          "a name is read as it is written");
  return absl::OkStatus();
}

const bool kHasDeviceName = AddTarget("device_name", {DeviceNameSeeds, ReadDeviceName});

}  // namespace
}  // namespace headrace::fuzz
