"""`contextmanager`, under the module path that programs import it from."""

from contextlib import contextmanager

__all__ = ["contextmanager"]
