#include "tensorflow/stream_executor/cuda/graph_capture.h"

#include <bitset>
#include <random>

#include "gmock/gmock.h"

namespace headrace::se::cuda {
namespace {

using ::testing::ElementsAre;

char memory[64];

Extent In(int start, int bytes = 1) { return {memory + start, bytes, /*is_written=*/false}; }
Extent Out(int start, int bytes = 1) { return {memory + start, bytes, /*is_written=*/true}; }

std::vector<uint64_t> Order(const std::vector<std::vector<Extent>>& pieces, int width = 4) {
  return OrderPieces(std::vector<Footprint>(pieces.begin(), pieces.end()), width);
}

TEST(OrderPieces, ReadersRunSideBySideBetweenWriters) {
  EXPECT_THAT(Order({{Out(0)}, {In(0), Out(1)}, {In(0), Out(2)}, {Out(0)}}),
              ElementsAre(0, 0b1, 0b1, 0b110));
}

TEST(OrderPieces, OnlyOverlappingBytesConflict) {
  EXPECT_THAT(Order({{Out(0, 4)}, {Out(4, 4)}, {In(3)}}), ElementsAre(0, 0, 0b1));
}

TEST(OrderPieces, APieceWithNoFootprintRunsAlone) {
  EXPECT_THAT(Order({{Out(0)}, {Out(1)}, {}, {Out(2)}}), ElementsAre(0, 0, 0b11, 0b100));
}

TEST(OrderPieces, IndependentPiecesTakeTurnsBeyondTheWidth) {
  EXPECT_THAT(Order({{Out(0)}, {Out(1)}, {Out(2)}, {Out(3)}}, 2), ElementsAre(0, 0, 0b1, 0b10));
}

TEST(OrderPieces, EveryConflictIsOrdered) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<int> read, written;
    std::vector<std::vector<Extent>> pieces;
    while (pieces.size() < kMostCapturedPieces) {
      read.push_back(static_cast<int>(random() % 40));
      written.push_back(static_cast<int>(random() % 40));
      pieces.push_back({In(read.back()), Out(written.back())});
    }
    const std::vector<uint64_t> order = Order(pieces, 1 + trial % 5);
    std::vector<std::bitset<64>> follows(order.begin(), order.end());
    for (size_t later = 0; later < pieces.size(); ++later) {
      for (size_t i = later; i-- > 0;) {
        if (follows[later][i]) follows[later] |= follows[i];
        const bool conflicts =
            written[i] == read[later] || written[i] == written[later] || read[i] == written[later];
        EXPECT_TRUE(follows[later][i] || !conflicts) << later << " must wait for " << i;
      }
    }
  }
}

}  // namespace
}  // namespace headrace::se::cuda
