from tensorflow.examples.iris import train


def test_learns_the_species(tmp_path, capsys):
  train.main(["--model_dir", str(tmp_path)])
  accuracy, first = capsys.readouterr().out.splitlines()
  assert float(accuracy.split()[-1]) >= 0.9
  assert first.startswith("The first flower is setosa")
