// Ops that yield a serialized `Summary` message, for TensorBoard.
//
// Their kernels check the inputs' shapes, not their rules: programs build summaries that are wrong
// but never run, and TensorFlow lets them.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

REGISTER_OP("ScalarSummary")
    .Input("tags: string")
    .Input("values: T")
    .Output("summary: string")
    .Attr("T: realnumbertype")
    .SetShapeFn(ScalarShape)
    .Doc("Records each of `values` as a float, under the matching one of `tags`.");

REGISTER_OP("HistogramSummary")
    .Input("tag: string")
    .Input("values: T")
    .Output("summary: string")
    .Attr("T: realnumbertype = float")
    .SetShapeFn(ScalarShape)
    .Doc("Counts `values`, which must be finite, in buckets that grow by a tenth each.");

REGISTER_OP("ImageSummary")
    .Input("tag: string")
    .Input("tensor: T")
    .Output("summary: string")
    .Attr("max_images: int >= 1 = 3")
    .Attr("T: {uint8, float, half, double} = float")
    .Attr("bad_color: tensor = uint8[255, 0, 0, 255]")
    .SetShapeFn(ScalarShape)
    .Doc(R"(Records the first `max_images` images as PNG files. Each float image is scaled to fit.
tensor: [batch, height, width, channels], with 1, 3 or 4 channels.
bad_color: The uint8 color of pixels that are not finite.)");

REGISTER_OP("AudioSummary")
    .Input("tag: string")
    .Input("tensor: float")
    .Output("summary: string")
    .Attr("sample_rate: float")
    .Attr("max_outputs: int >= 1 = 3")
    .SetShapeFn(ScalarShape)
    .Doc("The form of AudioSummaryV2 that old graphs have.");

REGISTER_OP("AudioSummaryV2")
    .Input("tag: string")
    .Input("tensor: float")
    .Input("sample_rate: float")
    .Output("summary: string")
    .Attr("max_outputs: int >= 1 = 3")
    .SetShapeFn(ScalarShape)
    .Doc(R"(Records the first `max_outputs` clips as 16-bit WAV files.
tensor: [batch, frames] or [batch, frames, channels], from -1 to 1.)");

REGISTER_OP("TensorSummary")
    .Input("tensor: T")
    .Output("summary: string")
    .Attr("T: type")
    .Attr("description: string = ''")
    .Attr("labels: list(string) = []")
    .Attr("display_name: string = ''")
    .SetShapeFn(ScalarShape)
    .Doc(R"(Records a tensor under this node's name.
description: Not recorded: it is for readers of the graph.
labels: Likewise.
display_name: Likewise.)");

REGISTER_OP("TensorSummaryV2")
    .Input("tag: string")
    .Input("tensor: T")
    .Input("serialized_summary_metadata: string")
    .Output("summary: string")
    .Attr("T: type")
    .SetShapeFn(ScalarShape)
    .Doc("Records a tensor, with a `SummaryMetadata` that says which plugin shows it.");

REGISTER_OP("MergeSummary")
    .Input("inputs: N * string")
    .Output("summary: string")
    .Attr("N: int >= 1")
    .SetShapeFn(ScalarShape)
    .Doc("Joins summaries into one. No tag may occur twice.");

}  // namespace
}  // namespace headrace
