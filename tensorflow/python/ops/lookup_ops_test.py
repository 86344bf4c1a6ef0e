import random

import pytest

import tensorflow as tf
from tensorflow.python.ops import lookup_ops


@pytest.fixture
def sess():
  with tf.Graph().as_default(), tf.Session() as session:
    yield session


@pytest.mark.parametrize("text", [b"a\nb\nc", b"\xef\xbb\xbfa\r\nb\r\nc\r\n\r\n"])
def test_vocabulary_files(sess, tmp_path, text):
  (path := tmp_path / "words [1].txt").write_bytes(text)
  ids = tf.contrib.lookup.index_table_from_file(str(path), num_oov_buckets=1)
  words = lookup_ops.index_to_string_table_from_file(path, vocab_size=2)
  found = ids.lookup(tf.constant([["a", "c"], ["?", "b"]]))
  with pytest.raises(tf.errors.FailedPreconditionError, match="tables_initializer"):
    sess.run(found)
  sess.run(tf.tables_initializer())
  assert sess.run(found).tolist() == [[0, 2], [3, 1]]
  assert sess.run(words.lookup(found)).tolist() == [[b"a", b"UNK"], [b"UNK", b"b"]]


@pytest.mark.parametrize(
  ("text", "options", "complaint"),
  [
    ("a\n\nb", {}, "empty line found at line 2"),
    ("a\na", {}, "'a' is there twice"),
    ("a", {"vocab_size": 2}, "expected 2 but got 1"),
    ("a\t1\nb", {"key_column_index": 0, "value_column_index": 1}, "columns.*line 2"),
    ("a", {"key_column_index": 0, "value_column_index": 2**63 - 1}, f"at least {2**63} but got 1"),
    ("1\nx", {"key_dtype": tf.int64}, "'x' is not a valid int64"),
  ],
)
def test_bad_vocabulary_files(sess, tmp_path, text, options, complaint):
  (path := tmp_path / "words").write_text(text)
  with pytest.raises(tf.OpError, match=complaint):
    sess.run(lookup_ops.index_table_from_file(path, **options).initializer)


def test_sparse_and_integer_keys(sess):
  table = lookup_ops.index_table_from_tensor([7, 5], num_oov_buckets=1, dtype=tf.int32)
  for _ in range(2):
    sess.run(tf.tables_initializer())
  found = table.lookup(tf.SparseTensor([[0], [2]], [5, 6], [3]))
  assert sess.run(found).values.tolist() == [1, 2]
  with pytest.raises(TypeError, match="Keys must be dtype"):
    table.lookup(tf.constant("5"))


@pytest.mark.parametrize("dense", [False, True])
def test_mutable_tables_agree_with_a_dict(sess, dense):
  def make():
    if dense:
      return lookup_ops.DenseHashTable(tf.string, tf.int32, [-1, -1], "", "$", 4)
    return lookup_ops.MutableHashTable(tf.string, tf.int32, [-1, -1])

  table, copy, model, choose = make(), make(), {}, random.Random(0)
  key, value = tf.placeholder(tf.string), tf.placeholder(tf.int32)
  insert, remove, keys = table.insert(key, value), table.remove(key), list("abcdefghijklmnop")
  for n in range(200):
    k = choose.choice(keys)
    model[k] = choose.choice([[n, 0], [n, 1], [-1, -1]])
    sess.run(insert if model[k][0] >= 0 else remove, {key: k, value: model[k]})
  source, target = tf.get_collection(tf.GraphKeys.SAVEABLE_OBJECTS)
  assert source.name != target.name
  sess.run(target.restore([spec.tensor for spec in source.specs], None))
  for each in table, copy:
    assert sess.run(each.lookup(keys)).tolist() == [model[k] for k in keys]
    assert sess.run(each.size()) == sum(v[0] >= 0 for v in model.values())


def test_buckets_lie_where_tensorflow_looks(sess):
  scalars = lookup_ops.DenseHashTable(tf.int64, tf.int64, -1, 0, -1, 8)
  vectors = lookup_ops.DenseHashTable(tf.int64, tf.int64, -1, [0, 0], [-1, -1], 16)
  sess.run(scalars.insert([3, 11, 19, -6], [1, 2, 3, 4]))
  sess.run(vectors.insert([[1, 2], [3, 4], [5, 9]], [1, 2, 3]))
  assert sess.run(scalars.export()[0]).ravel().tolist() == [0, 0, -6, 3, 11, 0, 19, 0]
  assert sess.run(vectors.export()[1]).nonzero()[0].tolist() == [3, 7, 12]
  with pytest.raises(tf.errors.InvalidArgumentError, match="empty_key"):
    sess.run(scalars.insert(0, 1))


def test_the_older_ops(sess, tmp_path):
  raw, types = tf.raw_ops, {"key_dtype": tf.string, "value_dtype": tf.int32}
  (path := tmp_path / "pairs").write_text("a\t1\n")
  fills = [
    (raw.HashTable(**types), raw.InitializeTable),
    (raw.MutableHashTable(**types), raw.LookupTableInsert),
    (raw.MutableHashTableOfTensors(**types), raw.LookupTableImport),
    (raw.MutableDenseHashTable(empty_key="", value_dtype=tf.int32), raw.LookupTableInsert),
  ]
  sess.run([fill(table_handle=table, keys=["a"], values=[1]) for table, fill in fills])
  from_file, new = raw.HashTable(**types), raw.HashTableV2(**types)
  columns = {"filename": str(path), "key_index": 0, "value_index": 1}
  sess.run(raw.InitializeTableFromTextFile(table_handle=from_file, **columns))
  sess.run(raw.InitializeTableV2(table_handle=new, keys=["a"], values=[1]))
  assert sess.run(raw.LookupTableSizeV2(table_handle=new)) == 1
  for table in from_file, *dict(fills):
    assert sess.run(raw.LookupTableFind(table_handle=table, keys="a", default_value=0)) == 1
    assert sess.run(raw.LookupTableSize(table_handle=table)) == 1
    exported = raw.LookupTableExport(table_handle=table, Tkeys=tf.string, Tvalues=tf.int32)
    assert sess.run(exported.values).sum() == 1


def test_tables_that_read_a_file_alike_are_one(sess, tmp_path):
  path = tmp_path / "words"
  path.write_text("a,b\nc,d\n")
  first, second = (lookup_ops.index_table_from_file(path) for _ in range(2))
  other = lookup_ops.index_table_from_file(path, key_column_index=0, delimiter=",")
  sess.run([first.initializer, other.initializer])
  words = tf.constant(["c,d", "c"])
  assert [table.lookup(words).eval().tolist() for table in (second, other)] == [[1, -1], [-1, 1]]


def test_a_dense_table_keeps_the_buckets_that_it_grew(sess):
  table = lookup_ops.DenseHashTable(tf.int64, tf.int64, 0, -1, -2, initial_num_buckets=4)
  table.insert([1, 2, 3, 4], [5, 6, 7, 8]).run()
  table.remove([1, 2, 3]).run()
  assert sorted(table.export()[0].eval().flat) == [-1] * 7 + [4]
