"""The MNIST tutorials' data loader."""
