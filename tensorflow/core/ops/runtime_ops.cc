// The ops that the runtime adds to a graph: its two ends, and the two ends of a cut edge.

#include "tensorflow/core/framework/op_registry.h"

namespace headrace {
namespace {

REGISTER_OP("_Arg")
    .Output("output: T")
    .Attr("T: type")
    .Attr("index: int >= 0")
    .SetIsStateful()
    .Doc("Yields the step's feed, or the function's argument, number `index`.");

REGISTER_OP("_Retval")
    .Input("input: T")
    .Attr("T: type")
    .Attr("index: int >= 0")
    .SetIsStateful()
    .Doc("Makes `input` the step's fetch, or the function's result, number `index`.");

void CrossesDevices(OpBuilder& op) {
  op.Attr("tensor_name: string")
      .Attr("send_device: string")
      .Attr("send_device_incarnation: int")
      .Attr("recv_device: string")
      .Attr("client_terminated: bool = false")
      .SetIsStateful();
}

REGISTER_OP("_Send")
    .Input("tensor: T")
    .Attr("T: type")
    .With(CrossesDevices)
    .Doc("Hands `tensor`, or its deadness, to the _Recv with the same attributes.");

REGISTER_OP("_Recv")
    .Output("tensor: tensor_type")
    .Attr("tensor_type: type")
    .With(CrossesDevices)
    .Doc("Yields what the _Send with the same attributes was given.");

}  // namespace
}  // namespace headrace
