"""Writes event files."""
