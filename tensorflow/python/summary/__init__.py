"""Summaries, and the event files in which TensorBoard reads them."""
