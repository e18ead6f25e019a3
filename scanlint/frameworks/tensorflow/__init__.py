"""TensorFlow 0.12 to 1.15."""
