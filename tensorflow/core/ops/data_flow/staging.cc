// Staging areas: light queues and maps of tuples, which ops find by name.

#include "tensorflow/core/ops/data_flow/handle_ops.h"

namespace headrace {
namespace {

void HasStagingLimits(OpBuilder& op) {
  op.Attr("capacity: int >= 0 = 0").Attr("memory_limit: int >= 0 = 0");
}

void InspectsStage(OpBuilder& op) {
  op.With(HasStagingLimits).Attr("dtypes: list(type)").With(SharedByName).SetShapeFn(ScalarShape);
}

void CountsStaged(OpBuilder& op) { op.Output("size: int32").With(InspectsStage); }

absl::Status StagedShape(ShapeContext& c) {
  const std::vector<ArgDef>& inputs = c.node().op().inputs;
  for (int i = 0; i < static_cast<int>(inputs.size()) && inputs[i].name != "values"; ++i) {
    TF_RETURN_IF_ERROR(c.CheckRank(i, inputs[i].name == "indices" ? 1 : 0));
  }
  return absl::OkStatus();
}

void MovesStaged(OpBuilder& op) {
  op.With(HasStagingLimits)
      .Attr("dtypes: list(type) >= 1")
      .With(SharedByName)
      .SetShapeFn(StagedShape);
}

REGISTER_OP("Stage")
    .Input("values: dtypes")
    .With(MovesStaged)
    .Doc("Adds a tuple, once there is room. A limit of zero is no limit.");
REGISTER_OP("Unstage")
    .Output("values: dtypes")
    .With(MovesStaged)
    .Doc("Takes the oldest tuple, once there is one.");
REGISTER_OP("StagePeek")
    .Input("index: int32")
    .Output("values: dtypes")
    .With(MovesStaged)
    .Doc("Yields the tuple at `index`, once there is one, and leaves it there.");
REGISTER_OP("StageSize").With(CountsStaged).Doc("The number of tuples.");
REGISTER_OP("StageClear").With(InspectsStage).Doc("Drops every tuple.");

void StagesByKey(OpBuilder& op) {
  op.Input("key: int64")
      .Input("indices: int32")
      .Input("values: fake_dtypes")
      .With(HasStagingLimits)
      .Attr("dtypes: list(type)")
      .Attr("fake_dtypes: list(type) >= 1")
      .With(SharedByName)
      .SetShapeFn(StagedShape)
      .Doc("Stores the parts `indices` of a key's tuple, which can be read once it has them all.");
}
REGISTER_OP("MapStage").With(StagesByKey);
REGISTER_OP("OrderedMapStage").With(StagesByKey);

void ReadsByKey(OpBuilder& op) {
  op.Input("key: int64").Input("indices: int32").Output("values: dtypes").With(MovesStaged);
}
REGISTER_OP("MapPeek").With(ReadsByKey).Doc("Yields parts of a key's tuple, once it is there.");
REGISTER_OP("OrderedMapPeek").With(ReadsByKey).Doc("The same as MapPeek.");
REGISTER_OP("MapUnstage").With(ReadsByKey).Doc("Takes parts of a key's tuple, once it is there.");
REGISTER_OP("OrderedMapUnstage").With(ReadsByKey).Doc("The same as MapUnstage.");

void TakesLeastKey(OpBuilder& op) {
  op.Input("indices: int32")
      .Output("key: int64")
      .Output("values: dtypes")
      .With(MovesStaged)
      .Doc("Takes parts of the tuple with the least key, once there is one.");
}
REGISTER_OP("MapUnstageNoKey").With(TakesLeastKey);
REGISTER_OP("OrderedMapUnstageNoKey").With(TakesLeastKey);

REGISTER_OP("MapSize").With(CountsStaged).Doc("The number of complete tuples.");
REGISTER_OP("OrderedMapSize").With(CountsStaged).Doc("The same as MapSize.");
REGISTER_OP("MapIncompleteSize").With(CountsStaged).Doc("The number of tuples that lack parts.");
REGISTER_OP("OrderedMapIncompleteSize").With(CountsStaged).Doc("The same as MapIncompleteSize.");
REGISTER_OP("MapClear").With(InspectsStage).Doc("Drops every tuple, complete or not.");
REGISTER_OP("OrderedMapClear").With(InspectsStage).Doc("The same as MapClear.");

}  // namespace
}  // namespace headrace
