// Readers, which take names of files from a queue and yield the files' records.

#include "tensorflow/core/ops/data_flow/handle_ops.h"

namespace headrace {
namespace {

REGISTER_HANDLE_OPS("IdentityReader")
    .Makes("reader_handle")
    .With(SharedByName)
    .Doc("A reader whose keys and values are the queued strings themselves.");

REGISTER_HANDLE_OPS("WholeFileReader")
    .Makes("reader_handle")
    .With(SharedByName)
    .Doc("A reader whose records are whole files.");

REGISTER_HANDLE_OPS("TextLineReader")
    .Makes("reader_handle")
    .Attr("skip_header_lines: int = 0")
    .With(SharedByName)
    .Doc("A reader of lines, without their ends.");

REGISTER_HANDLE_OPS("FixedLengthRecordReader")
    .Makes("reader_handle")
    .Attr("header_bytes: int = 0")
    .Attr("record_bytes: int")
    .Attr("footer_bytes: int = 0")
    .Attr("hop_bytes: int = 0")
    .With(SharedByName)
    .WithInV2([](OpBuilder& op) { op.Attr("encoding: string = ''"); })
    .Doc("A reader of records of one length, which start `hop_bytes` apart if that is not zero.");

REGISTER_HANDLE_OPS("TFRecordReader")
    .Makes("reader_handle")
    .With(SharedByName)
    .Attr("compression_type: string = ''")
    .Doc("A reader of TFRecord files.");

REGISTER_HANDLE_OPS("ReaderRead")
    .Takes("reader_handle")
    .Takes("queue_handle")
    .Output("key: string")
    .Output("value: string")
    .Doc("Yields the next record, and dequeues another file's name if it must.");

absl::Status ReadUpToShape(ShapeContext& c) {
  c.SetOutput("keys", PartialShape::OfRank(1));
  c.SetOutput("values", PartialShape::OfRank(1));
  return c.CheckRank("num_records", 0);
}
REGISTER_HANDLE_OPS("ReaderReadUpTo")
    .Takes("reader_handle")
    .Takes("queue_handle")
    .Input("num_records: int64")
    .Output("keys: string")
    .Output("values: string")
    .SetShapeFn(ReadUpToShape)
    .Doc("Yields the next `num_records` records, or as many as their file has left.");

REGISTER_HANDLE_OPS("ReaderNumRecordsProduced")
    .Takes("reader_handle")
    .Output("records_produced: int64")
    .Doc("The number of records that a reader has yielded.");

REGISTER_HANDLE_OPS("ReaderNumWorkUnitsCompleted")
    .Takes("reader_handle")
    .Output("units_completed: int64")
    .Doc("The number of files that a reader has finished.");

REGISTER_HANDLE_OPS("ReaderReset")
    .Takes("reader_handle")
    .Doc("Drops the rest of a reader's file, and zeroes its counts.");

REGISTER_HANDLE_OPS("ReaderSerializeState")
    .Takes("reader_handle")
    .Output("state: string")
    .Doc("The state of an identity or whole-file reader.");

absl::Status RestoreReaderShape(ShapeContext& c) { return c.CheckRank("state", 0); }
REGISTER_HANDLE_OPS("ReaderRestoreState")
    .Takes("reader_handle")
    .Input("state: string")
    .SetShapeFn(RestoreReaderShape)
    .Doc("Goes back to a state that ReaderSerializeState gave.");

}  // namespace
}  // namespace headrace
