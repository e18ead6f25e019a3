"""A recurrent network that forecasts the next value of a series."""
import numpy as np
import theano
import theano.tensor as T


def shared(*shape):
    values = np.random.uniform(-0.1, 0.1, shape)
    return theano.shared(values.astype(theano.config.floatX))


class Forecaster(object):
    def __init__(self, n_in, n_hidden, n_out=1):
        self.n_hidden, self.n_out = n_hidden, n_out
        self.W_in = shared(n_in, n_hidden)
        self.W_rec = shared(n_hidden, n_hidden)
        self.W_back = shared(n_out, n_hidden)
        self.W_out = shared(n_hidden, n_out)
        self.b_out = shared(n_out)

    def step(self, x, h, y):
        drive = T.dot(x, self.W_in) + T.dot(y, self.W_back)
        h = T.tanh(drive + T.dot(h, self.W_rec))
        return h, T.dot(h, self.W_out) + self.b_out

    def predict(self, series):
        h0 = T.zeros((self.n_hidden,))
        y0 = T.zeros((self.n_out,))
        (_, ys), _ = theano.scan(self.step, series, outputs_info=[h0, y0])
        return ys


series = T.matrix("series")
model = Forecaster(n_in=3, n_hidden=16)
forecast = theano.function([series], model.predict(series)[-1])
print(forecast(np.ones((20, 3), dtype=theano.config.floatX)))
