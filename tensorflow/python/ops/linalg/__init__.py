"""Linear operators, and functions of matrices."""
