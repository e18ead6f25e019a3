"""Events of Theano's tensor ops."""
