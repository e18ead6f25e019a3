import theano
from theano.tensor.shared_randomstreams import RandomStreams

streams = RandomStreams(seed=99)


def masking_noise(x, level):
    keep = streams.binomial(size=x.shape, n=1, p=1 - level, dtype=theano.config.floatX)
    return keep * x
