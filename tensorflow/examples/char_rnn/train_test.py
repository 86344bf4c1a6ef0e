import re

import pytest

from tensorflow.examples.char_rnn import train


def test_a_short_run_learns_to_spell(capsys):
  train.main(["--steps=60"])
  sample = capsys.readouterr().out.partition("step 60/60")[2].partition("\n")[2]
  words, known = re.findall(r"\w+", sample), set(re.findall(r"\w+", train.SUMS))
  assert len(words) > 30
  assert sum(word in known for word in words) > 0.8 * len(words)


@pytest.mark.parametrize(
  ("content", "cause"), [(b"short", "5 characters"), (b"\xff" * 99, "UTF-8")]
)
def test_a_bad_text_is_explained(tmp_path, content, cause):
  (tmp_path / "text").write_bytes(content)
  with pytest.raises(SystemExit, match=cause):
    train.main(["--text", str(tmp_path / "text")])
