"""Events of TensorFlow's tensor ops."""
