from tensorflow.examples.slim_flow import flow


def test_both_networks_learn(tmp_path, capsys):
  flow.main([str(tmp_path)])
  accuracies = [float(line.split()[-1]) for line in capsys.readouterr().out.splitlines()]
  assert len(accuracies) == 2 and min(accuracies) > 0.9
