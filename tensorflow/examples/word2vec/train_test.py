import pytest

from tensorflow.examples.word2vec import train


def test_similar_words_share_a_topic(capsys):
  train.main(["--steps=500"])
  lines = capsys.readouterr().out.replace(":", "").splitlines()
  assert len(lines) == 12
  for line in lines:
    assert any(set(line.split()) <= set(topic) for topic in train.TOPICS), line


def test_a_text_that_is_too_short_is_refused(tmp_path, capsys):
  (tmp_path / "short.txt").write_bytes(b"\xef\xbb\xbfOne two\r\n\r\none")
  with pytest.raises(SystemExit):
    train.main([f"--text={tmp_path / 'short.txt'}"])
  assert "only 2 different words" in capsys.readouterr().err
