"""Events of TensorFlow's loops, conditionals, arrays and cells."""
