"""Rules for Theano."""
