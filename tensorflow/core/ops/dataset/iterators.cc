// The ops that consume datasets.
#include "tensorflow/core/ops/dataset/rules.h"

namespace headrace {
namespace {

void NamesIterator(OpBuilder& op) {
  op.Output("handle: resource")
      .Attr("shared_name: string")
      .Attr("container: string")
      .With(ElementAttrs)
      .SetIsStateful()
      .SetShapeFn(ScalarShape)
      .Doc("Names an iterator, which MakeIterator starts.");
}
REGISTER_OP("Iterator").With(NamesIterator);
REGISTER_OP("IteratorV2").With(NamesIterator);

REGISTER_OP("OneShotIterator")
    .Output("handle: resource")
    .Attr("dataset_factory: func")
    .With(ElementAttrs)
    .Attr("container: string = ''")
    .Attr("shared_name: string = ''")
    .SetIsStateful()
    .SetShapeFn(ScalarShape)
    .Doc("Names an iterator over the dataset that `dataset_factory` returns.");

REGISTER_OP("MakeIterator")
    .Input("dataset: variant")
    .Input("iterator: resource")
    .SetIsStateful()
    .SetShapeFn(ScalarArgumentsShape)
    .Doc("Puts an iterator at the start of a dataset.");

void YieldsNextElement(OpBuilder& op) {
  op.Input("iterator: resource")
      .Output("components: output_types")
      .With(ElementAttrs)
      .SetIsStateful()
      .SetShapeFn(ElementShape)
      .Doc("Yields the next element, or fails with OutOfRange.");
}
REGISTER_OP("IteratorGetNext").With(YieldsNextElement);
REGISTER_OP("IteratorGetNextSync").With(YieldsNextElement);

REGISTER_OP("IteratorGetNextAsOptional")
    .Input("iterator: resource")
    .Output("optional: variant")
    .With(ElementAttrs)
    .SetIsStateful()
    .SetShapeFn(ScalarArgumentsShape)
    .Doc("Yields the next element, if there is one.");

REGISTER_OP("IteratorToStringHandle")
    .Input("resource_handle: resource")
    .Output("string_handle: string")
    .SetIsStateful()
    .SetShapeFn(ScalarArgumentsShape)
    .Doc("Names an iterator by a string, which can be fetched and fed.");

void FindsIterator(OpBuilder& op) {
  op.Input("string_handle: string")
      .Output("resource_handle: resource")
      .Attr("output_types: list(type) >= 0 = []")
      .Attr("output_shapes: list(shape) >= 0 = []")
      .SetIsStateful()
      .SetShapeFn(ScalarArgumentsShape)
      .Doc("The inverse of IteratorToStringHandle.");
}
REGISTER_OP("IteratorFromStringHandle").With(FindsIterator);
REGISTER_OP("IteratorFromStringHandleV2").With(FindsIterator);

REGISTER_OP("DatasetToSingleElement")
    .Input("dataset: variant")
    .Output("components: output_types")
    .With(ElementAttrs)
    .SetIsStateful()
    .SetShapeFn(ElementShape)
    .Doc("Yields the only element of a dataset.");

REGISTER_OP("ReduceDataset")
    .Input("input_dataset: variant")
    .Input("initial_state: Tstate")
    .Input("other_arguments: Targuments")
    .Output("components: output_types")
    .Attr("f: func")
    .Attr("Tstate: list(type) >= 1")
    .Attr("Targuments: list(type) >= 0")
    .With(ElementAttrs)
    .Attr("use_inter_op_parallelism: bool = true")
    .SetIsStateful()
    .SetShapeFn(ElementShape)
    .Doc(R"(Folds a dataset into one state.
use_inter_op_parallelism: Ignored: a hint about speed.)");

REGISTER_OP("ExperimentalDatasetToTFRecord")
    .Input("input_dataset: variant")
    .Input("filename: string")
    .Input("compression_type: string")
    .SetIsStateful()
    .SetShapeFn(ScalarArgumentsShape)
    .Doc("Writes a dataset of strings to a TFRecord file.");

REGISTER_OP("ExperimentalDatasetCardinality")
    .Input("input_dataset: variant")
    .Output("cardinality: int64")
    .SetShapeFn(ScalarArgumentsShape)
    .Doc("Yields the number of elements: -1 if endless, and -2 if not known.");

REGISTER_OP("OptionalFromValue")
    .Input("components: Toutput_types")
    .Output("optional: variant")
    .Attr("Toutput_types: list(type) >= 1")
    .SetShapeFn(ScalarArgumentsShape)
    .Doc("Makes an optional that has a value.");

REGISTER_OP("OptionalNone")
    .Output("optional: variant")
    .SetShapeFn(ScalarArgumentsShape)
    .Doc("Makes an optional that has no value.");

REGISTER_OP("OptionalHasValue")
    .Input("optional: variant")
    .Output("has_value: bool")
    .SetShapeFn(ScalarArgumentsShape)
    .Doc("Tells whether an optional has a value.");

REGISTER_OP("OptionalGetValue")
    .Input("optional: variant")
    .Output("components: output_types")
    .With(ElementAttrs)
    .SetShapeFn(ElementShape)
    .Doc("Yields an optional's value.");

}  // namespace
}  // namespace headrace
