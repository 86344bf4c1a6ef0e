#include "gtest/gtest.h"
#include "tensorflow/tools/fuzz/parsers/target.h"

namespace headrace::fuzz {
namespace {

TEST(TargetsTest, EachAcceptsItsSeedsAndRefusesSomeThatAreCutShort) {
  EXPECT_EQ(Targets().size(), 9);
  for (const auto& [name, target] : Targets()) {
    int refused = 0;
    for (const std::string& seed : target.seeds()) {
      EXPECT_EQ(target.run(seed), absl::OkStatus()) << name;
      for (size_t size = 0; size < seed.size(); size += 1 + seed.size() / 20) {
        refused += !target.run(seed.substr(0, size)).ok();
      }
    }
    EXPECT_GT(refused, 0) << name;
  }
}

TEST(TargetsTest, AnEditGetsPastTheChecksum) {
  const Target& target = Targets().at("record");
  std::string file = target.seeds().front();
  file.replace(file.find("first"), 5, "other");
  EXPECT_EQ(target.run(file), absl::OkStatus());
}

}  // namespace
}  // namespace headrace::fuzz
