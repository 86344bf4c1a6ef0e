import json
from pathlib import Path


def test_the_notebook_beats_the_average_digit():
  notebook = json.loads(Path(__file__).with_name("autoencoder.ipynb").read_text())
  names = {}
  for cell in notebook["cells"]:
    if cell["cell_type"] == "code":
      assert cell["outputs"] == []
      exec("".join(cell["source"]), names)
  assert names["error"] < 0.6 * names["baseline"]
