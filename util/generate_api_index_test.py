import pytest

import generate_api_index


def test_every_form_of_export_is_found():
  index = generate_api_index.Index()
  index.add_module(
    "m",
    """
@tf_export("a.b.f", v1=["f"])
def f(): ...
g = tf_export("g")(other.g)
tf_export("C").export_constant(__name__, "C")
ops.NotDifferentiable("Shape")
ops.Tensor._override_operator("__neg__", g)
""",
  )
  assert index.namespaces == {
    "tensorflow": {"f": ("m", "f"), "g": ("m", "g"), "C": ("m", "C")},
    "tensorflow.a": {},
    "tensorflow.a.b": {"f": ("m", "f")},
  }
  assert index.gradients == {"Shape": "m"}
  assert index.tensor_extensions == {"m"}


@pytest.mark.parametrize(
  ("source", "message"),
  [
    ("x = tf_export(name)(1)", "needs literals"),
    ("if True:\n  x = tf_export('x')(1)", "m:2: .* at module level"),
    ("x = tf_export('x')(1)\ny = tf_export('x')(2)", "tf.x is both m.x and m.y"),
  ],
)
def test_what_cannot_be_indexed_fails_the_build(source, message):
  with pytest.raises(ValueError, match=message):
    generate_api_index.Index().add_module("m", source)
