"""Provisioning, with a stand-in for the installer."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import environment


@pytest.fixture
def installs(tmp_path, monkeypatch):
  prefixes = []

  def install(prefix, specs):
    prefix.mkdir()
    time.sleep(0.05)  # Lets a rival in, if nothing keeps it out.
    prefixes.append(prefix)

  monkeypatch.setenv("HEADRACE_CACHE", str(tmp_path))
  monkeypatch.setattr(environment, "_install", install)
  return prefixes


def test_concurrent_runs_install_once(installs):
  with ThreadPoolExecutor(4) as pool:
    prefixes = set(pool.map(environment.provision, ["bazel"] * 4))
  assert installs == list(prefixes)


def test_an_interrupted_installation_starts_afresh(installs):
  prefix = environment.provision("bazel")
  (prefix / ".complete").rename(prefix / "debris")
  assert environment.provision("bazel") == prefix
  assert [path.name for path in prefix.iterdir()] == [".complete"]


@pytest.mark.parametrize(
  ("ours", "xdg", "expected"),
  [
    ("", "", "/home/u/.cache/headrace"),
    ("", "/xdg", "/xdg/headrace"),
    ("~/c", "/xdg", "/home/u/c"),
  ],
)
def test_cache_folder(monkeypatch, ours, xdg, expected):
  for name, value in {"HOME": "/home/u", "HEADRACE_CACHE": ours, "XDG_CACHE_HOME": xdg}.items():
    monkeypatch.setenv(name, value)
  assert environment.cache_folder() == Path(expected)


@pytest.mark.parametrize("character", " ,:$")
def test_a_path_that_would_break_the_compiler_is_refused(monkeypatch, character):
  monkeypatch.setenv("HEADRACE_CACHE", f"/my{character}cache")
  with pytest.raises(SystemExit) as refusal:
    environment.cache_folder()
  assert f"contains '{character}'. Set HEADRACE_CACHE" in refusal.value.code
