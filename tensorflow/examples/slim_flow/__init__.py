"""TF-Slim from images to a fine-tuned, evaluated classifier."""
