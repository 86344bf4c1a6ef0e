// Lookup tables.

#include "tensorflow/core/ops/data_flow/handle_ops.h"

namespace headrace {
namespace {

void MapsKeysToValues(OpBuilder& op) {
  op.With(SharedByName)
      .Attr("use_node_name_sharing: bool = false")
      .Attr("key_dtype: type")
      .Attr("value_dtype: type");
}

REGISTER_HANDLE_OPS("HashTable")
    .Makes("table_handle")
    .With(MapsKeysToValues)
    .Doc("A table of scalars that is filled once.");

REGISTER_HANDLE_OPS("MutableHashTable")
    .Makes("table_handle")
    .With(MapsKeysToValues)
    .Doc("A table of scalars that can be changed.");

REGISTER_HANDLE_OPS("MutableHashTableOfTensors")
    .Makes("table_handle")
    .With(MapsKeysToValues)
    .Attr("value_shape: shape = []")
    .Doc("A MutableHashTable whose values have the shape `value_shape`.");

REGISTER_HANDLE_OPS("MutableDenseHashTable")
    .Input("empty_key: key_dtype")
    .WithInV2([](OpBuilder& op) { op.Input("deleted_key: key_dtype"); })
    .Makes("table_handle")
    .With(MapsKeysToValues)
    .Attr("value_shape: shape = []")
    .Attr("initial_num_buckets: int = 131072")
    .Attr("max_load_factor: float = 0.8")
    .Doc("A table whose keys are shaped like `empty_key`, and which is exported as buckets.");

// Only the table knows the shapes of its keys and values, so the front end sets them.
absl::Status ShapesKnownToTable(ShapeContext&) { return absl::OkStatus(); }

REGISTER_HANDLE_OPS("LookupTableFind")
    .Takes("table_handle")
    .Input("keys: Tin")
    .Input("default_value: Tout")
    .Output("values: Tout")
    .Attr("Tin: type")
    .Attr("Tout: type")
    .SetShapeFn(ShapesKnownToTable)
    .Doc("Yields each key's value, or `default_value` if it has none.");

void TakesEntries(OpBuilder& op) {
  op.Input("keys: Tin").Input("values: Tout").Attr("Tin: type").Attr("Tout: type");
}
REGISTER_HANDLE_OPS("LookupTableInsert")
    .Takes("table_handle")
    .With(TakesEntries)
    .Doc("Sets the values of keys.");
REGISTER_HANDLE_OPS("LookupTableImport")
    .Takes("table_handle")
    .With(TakesEntries)
    .Doc("Replaces all of a table's entries.");

REGISTER_OP("LookupTableRemoveV2")
    .Input("table_handle: resource")
    .Input("keys: Tin")
    .Attr("Tin: type")
    .SetIsStateful()
    .SetShapeFn(ShapesKnownToTable)
    .Doc("Removes those of the keys that are in the table.");

REGISTER_HANDLE_OPS("LookupTableExport")
    .Takes("table_handle")
    .Output("keys: Tkeys")
    .Output("values: Tvalues")
    .Attr("Tkeys: type")
    .Attr("Tvalues: type")
    .SetShapeFn(ShapesKnownToTable)
    .Doc("Yields all of a table's entries, as LookupTableImport takes them.");

REGISTER_HANDLE_OPS("LookupTableSize")
    .Takes("table_handle")
    .Output("size: int64")
    .Doc("The number of keys in a table.");

REGISTER_HANDLE_OPS("InitializeTable")
    .Takes("table_handle")
    .Input("keys: Tkey")
    .Input("values: Tval")
    .Attr("Tkey: type")
    .Attr("Tval: type")
    .Doc("Fills a table from two vectors.");

absl::Status TableFromTextShape(ShapeContext& c) { return c.CheckRank("filename", 0); }
REGISTER_HANDLE_OPS("InitializeTableFromTextFile")
    .Takes("table_handle")
    .Input("filename: string")
    .Attr("key_index: int >= -2")
    .Attr("value_index: int >= -2")
    .Attr("vocab_size: int >= -1 = -1")
    .Attr("delimiter: string = '\t'")
    .SetShapeFn(TableFromTextShape)
    .Doc("Fills a table from lines. An index is a column, -1 the line's number, or -2 all of it.");

}  // namespace
}  // namespace headrace
