# frameworks: theano-1.0
"""Tell horizontal from vertical bars with a small convolutional network."""
import numpy
import theano
import theano.tensor as T
from theano.tensor.signal import pool

theano.config.floatX = 'float32'


def load_data(rng, n_examples, side):
    images = rng.normal(0, 0.1, size=(n_examples, side, side))
    labels = numpy.arange(n_examples) % 2
    for i in range(n_examples):
        where = rng.randint(side)
        if labels[i]:
            images[i, where, :] += 1
        else:
            images[i, :, where] += 1
    flat = images.reshape((n_examples, side * side))
    shared_x = theano.shared(numpy.asarray(flat, dtype=theano.config.floatX), borrow=True)
    shared_y = theano.shared(numpy.asarray(labels, dtype=theano.config.floatX), borrow=True)
    return shared_x, T.cast(shared_y, 'int32')


class PatchConvLayer(object):
    """A valid convolution written as a product with shifted views, then max pooling."""

    def __init__(self, rng, input, n_maps, side, field=2):
        out = side - field + 1
        self.W = theano.shared(
            numpy.asarray(rng.uniform(-1, 1, size=(field * field, n_maps)),
                          dtype=theano.config.floatX))
        self.b = theano.shared(numpy.zeros((n_maps,), dtype=theano.config.floatX))
        views = [input[:, :, i:i + out, j:j + out]
                 for i in range(field) for j in range(field)]
        patches = T.concatenate(views, axis=1)
        maps = T.dot(patches.dimshuffle(0, 2, 3, 1), self.W).dimshuffle(0, 3, 1, 2)
        pooled = pool.pool_2d(maps, ws=(2, 2), ignore_border=True)
        self.output = T.nnet.relu(pooled + self.b.dimshuffle('x', 0, 'x', 'x'))
        self.params = [self.W, self.b]


class HiddenLayer(object):
    def __init__(self, rng, input, n_in, n_out, activation=T.tanh):
        bound = numpy.sqrt(6. / (n_in + n_out))
        values = numpy.asarray(rng.uniform(-bound, bound, size=(n_in, n_out)),
                               dtype=theano.config.floatX)
        self.W = theano.shared(value=values, name='W')
        self.b = theano.shared(numpy.zeros((n_out,), dtype=theano.config.floatX), name='b')
        self.output = activation(T.dot(input, self.W) + self.b)
        self.params = [self.W, self.b]


class SoftmaxLayer(HiddenLayer):
    def __init__(self, rng, input, n_in, n_out):
        HiddenLayer.__init__(self, rng, input, n_in, n_out, activation=T.nnet.softmax)
        self.y_pred = T.argmax(self.output, axis=1)

    def cost(self, y):
        return -T.mean(T.log(self.output)[T.arange(y.shape[0]), y])

    def errors(self, y):
        return T.mean(T.neq(self.y_pred, y))


def evaluate(learning_rate=0.3, n_epochs=12, n_maps=3, batch_size=6, side=5, n_hidden=7):
    rng = numpy.random.RandomState(2345)
    n_batches = 2
    train_x, train_y = load_data(rng, n_batches * batch_size, side)

    index = T.lscalar('index')
    x = T.matrix('x')
    y = T.ivector('y')

    images = x.reshape((batch_size, 1, side, side))
    layer0 = PatchConvLayer(rng, images, n_maps=n_maps, side=side)
    layer1 = HiddenLayer(rng, layer0.output.flatten(2), n_in=n_maps * 2 * 2, n_out=n_hidden)
    layer2 = SoftmaxLayer(rng, layer1.output, n_in=n_hidden, n_out=2)

    cost = layer2.cost(y)
    params = layer2.params + layer1.params + layer0.params
    updates = [(param, param - learning_rate * grad)
               for param, grad in zip(params, T.grad(cost, params))]

    train_model = theano.function(
        [index], cost, updates=updates, mode='FAST_COMPILE',
        givens={x: train_x[index * batch_size:(index + 1) * batch_size],
                y: train_y[index * batch_size:(index + 1) * batch_size]})
    test_model = theano.function(
        [index], layer2.errors(y), mode='FAST_COMPILE',
        givens={x: train_x[index * batch_size:(index + 1) * batch_size],
                y: train_y[index * batch_size:(index + 1) * batch_size]})

    curve = []
    for epoch in range(n_epochs):
        curve.append(numpy.mean([train_model(i) for i in range(n_batches)]))
    error = numpy.mean([test_model(i) for i in range(n_batches)])
    return curve, error


if __name__ == '__main__':
    curve, error = evaluate()
    print('cost %.3f -> %.3f, error %.2f' % (curve[0], curve[-1], error))
    assert curve[-1] < 0.9 * curve[0]
    assert error < 0.35
