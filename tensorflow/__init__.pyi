"""Tells type checkers that the public names appear on first use."""

from typing import Any

def __getattr__(name: str) -> Any: ...
