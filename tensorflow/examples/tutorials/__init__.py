"""Modules that programs written from the old tutorials import."""
