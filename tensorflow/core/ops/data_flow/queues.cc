// Queues of tuples of tensors.

#include "tensorflow/core/ops/data_flow/handle_ops.h"

namespace headrace {
namespace {

void HoldsTuples(OpBuilder& op) {
  op.Attr("component_types: list(type) >= 1")
      .Attr("shapes: list(shape) >= 0 = []")
      .Attr("capacity: int = -1");
}

REGISTER_HANDLE_OPS("FIFOQueue")
    .Makes("handle")
    .With(HoldsTuples)
    .With(SharedByName)
    .Doc("A queue that yields its oldest element first. A negative capacity is no limit.");

REGISTER_HANDLE_OPS("PaddingFIFOQueue")
    .Makes("handle")
    .With(HoldsTuples)
    .With(SharedByName)
    .Doc("A FIFOQueue whose shapes may have unknown sizes, which batches pad with zeros.");

REGISTER_HANDLE_OPS("RandomShuffleQueue")
    .Makes("handle")
    .With(HoldsTuples)
    .Attr("min_after_dequeue: int = 0")
    .Attr("seed: int = 0")
    .Attr("seed2: int = 0")
    .With(SharedByName)
    .Doc("A queue that yields a random element, and keeps `min_after_dequeue` until it is closed.");

REGISTER_HANDLE_OPS("PriorityQueue")
    .Makes("handle")
    .Attr("component_types: list(type) >= 0 = []")
    .Attr("shapes: list(shape) >= 0")
    .Attr("capacity: int = -1")
    .With(SharedByName)
    .Doc("A queue whose elements start with an int64 scalar. The least comes first.");

REGISTER_OP("FakeQueue")
    .Input("resource: resource")
    .Output("handle: Ref(string)")
    .SetIsStateful()
    .SetShapeFn(NewHandleShape)
    .Doc("Turns a queue's handle into the older form.");

void EnqueuesTuples(OpBuilder& op) {
  op.Input("components: Tcomponents")
      .Attr("Tcomponents: list(type) >= 1")
      .Attr("timeout_ms: int = -1");
}

REGISTER_HANDLE_OPS("QueueEnqueue")
    .Takes("handle")
    .With(EnqueuesTuples)
    .Doc("Adds an element, once there is room.");

REGISTER_HANDLE_OPS("QueueEnqueueMany")
    .Takes("handle")
    .With(EnqueuesTuples)
    .Doc("Adds an element for each row of the components, as room appears.");

// Only the queue knows its elements' shapes, so the front end sets them.
absl::Status DequeueShape(ShapeContext& c) {
  return c.num_inputs() > 1 ? c.CheckRank("n", 0) : absl::OkStatus();
}
void DequeuesTuples(OpBuilder& op) {
  op.Output("components: component_types")
      .Attr("component_types: list(type) >= 1")
      .Attr("timeout_ms: int = -1")
      .SetShapeFn(DequeueShape);
}

REGISTER_HANDLE_OPS("QueueDequeue")
    .Takes("handle")
    .With(DequeuesTuples)
    .Doc("Takes an element, once there is one. OutOfRange if the queue is closed and empty.");

REGISTER_HANDLE_OPS("QueueDequeueMany")
    .Takes("handle")
    .Input("n: int32")
    .With(DequeuesTuples)
    .Doc("Takes `n` elements and stacks them. If it fails, it takes none.");

REGISTER_HANDLE_OPS("QueueDequeueUpTo")
    .Takes("handle")
    .Input("n: int32")
    .With(DequeuesTuples)
    .Doc("QueueDequeueMany that settles for fewer if the queue is closed.");

REGISTER_HANDLE_OPS("QueueClose")
    .Takes("handle")
    .Attr("cancel_pending_enqueues: bool = false")
    .Doc("Refuses all later enqueues, and perhaps those that are waiting for room.");

REGISTER_HANDLE_OPS("QueueIsClosed")
    .Takes("handle")
    .Output("is_closed: bool")
    .Doc("Whether a queue is closed.");

REGISTER_HANDLE_OPS("QueueSize")
    .Takes("handle")
    .Output("size: int32")
    .Doc("The number of elements in a queue.");

}  // namespace
}  // namespace headrace
