import tensorflow as tf
from tensorflow.examples.deepdream import dream


def test_dreaming_excites_the_channel(tmp_path, capsys):
  dream.main([str(tmp_path / "dream.png"), "--steps=30"])
  _, before, _, after = capsys.readouterr().out.split()
  assert float(after) > 2 * float(before)
  with tf.Graph().as_default(), tf.Session():
    picture = tf.image.decode_png((tmp_path / "dream.png").read_bytes()).eval()
  assert picture.shape == (128, 128, 1)
