"""Events of TensorFlow's variables, graphs and sessions."""
