"""Events of Theano's loops, functions and gradients."""
