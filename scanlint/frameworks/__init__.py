"""What NumPy, Theano and TensorFlow do with abstract values."""
