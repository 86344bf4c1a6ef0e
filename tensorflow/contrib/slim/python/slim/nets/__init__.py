"""Image classifiers, whose variables have the names of the published checkpoints."""
