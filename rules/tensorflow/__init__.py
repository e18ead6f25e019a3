"""Rules for TensorFlow 1.x."""
