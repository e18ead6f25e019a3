import numpy as np
import theano
import theano.tensor as tt

RNG = np.random.RandomState(5)


class Block(object):
    def __init__(self):
        self.params = []

    def weight(self, *shape):
        param = theano.shared(RNG.normal(0, 0.4, shape).astype("float32"))
        self.params.append(param)
        return param


class Dense(Block):
    def __init__(self, n_in, n_out, activation=None):
        super().__init__()
        self.W = self.weight(n_in, n_out)
        self.b = self.weight(n_out)
        self.activation = activation

    def __call__(self, x):
        out = tt.dot(x, self.W) + self.b
        return out if self.activation is None else self.activation(out)


class GRU(Block):
    def __init__(self, n_in, n_hidden):
        super().__init__()
        self.n_hidden = n_hidden
        self.W_gates = self.weight(n_in + n_hidden, 2 * n_hidden)
        self.W_new = self.weight(n_in + n_hidden, n_hidden)

    def step(self, x, h):
        gates = tt.nnet.sigmoid(tt.dot(tt.concatenate([x, h], axis=1), self.W_gates))
        reset, update = gates[:, : self.n_hidden], gates[:, self.n_hidden :]
        new = tt.tanh(tt.dot(tt.concatenate([x, reset * h], axis=1), self.W_new))
        return update * h + (1 - update) * new

    def __call__(self, xs, batch_size):
        h0 = tt.zeros((batch_size, self.n_hidden), dtype="float32")
        hs, _ = theano.scan(self.step, sequences=xs, outputs_info=h0)
        return hs


class Attention(Block):
    def __init__(self, n_memory, n_query, n_align=3):
        super().__init__()
        self.W_memory = self.weight(n_memory, n_align)
        self.W_query = self.weight(n_query, n_align)
        self.v = self.weight(n_align)

    def __call__(self, memory, query):
        """memory is (time, batch, features); returns the context and the weights."""
        keys = tt.dot(memory, self.W_memory)
        energy = tt.dot(tt.tanh(keys + tt.dot(query, self.W_query).dimshuffle("x", 0, 1)), self.v)
        alpha = tt.exp(energy - energy.max(axis=0, keepdims=True))
        alpha = alpha / alpha.sum(axis=0, keepdims=True)
        return (memory * alpha.dimshuffle(0, 1, "x")).sum(axis=0), alpha
