# frameworks: theano-0.8
"""Sentence polarity from the mean of an LSTM's states."""
from collections import OrderedDict

import numpy
import theano
import theano.tensor as tensor

import optimizers
from layers import get_layer, norm_weight

theano.config.floatX = 'float32'
theano.config.optimizer = 'fast_compile'


def prepare_data(seqs, maxlen):
    x = numpy.zeros((maxlen, len(seqs))).astype('int64')
    mask = numpy.zeros((maxlen, len(seqs))).astype('float32')
    for i, seq in enumerate(seqs):
        x[:len(seq), i] = seq
        mask[:len(seq), i] = 1.
    return x, mask


def init_params(options):
    params = OrderedDict()
    params['Wemb'] = norm_weight(options['n_words'], options['dim_word'], scale=1.)
    params = get_layer(options['encoder'])[0](options, params, prefix='enc')
    params['V'] = norm_weight(options['dim'], options['ydim'])
    params['c'] = numpy.zeros((options['ydim'],)).astype('float32')
    return params


def build_model(tparams, options):
    x = tensor.matrix('x', dtype='int64')
    mask = tensor.matrix('mask', dtype='float32')
    y = tensor.vector('y', dtype='int64')
    emb = tparams['Wemb'][x.flatten()].reshape([x.shape[0], x.shape[1], options['dim_word']])
    states = get_layer(options['encoder'])[1](tparams, emb, options, prefix='enc', mask=mask)
    pooled = (states * mask[:, :, None]).sum(axis=0) / mask.sum(axis=0)[:, None]
    probs = tensor.nnet.softmax(tensor.dot(pooled, tparams['V']) + tparams['c'])
    f_pred = theano.function([x, mask], probs.argmax(axis=1))
    cost = tensor.nnet.categorical_crossentropy(probs, y).mean()
    return x, mask, y, f_pred, cost


def train(dim_word=6, dim=5, n_words=10, ydim=2, maxlen=4, batch_size=8,
          max_epochs=12, lrate=0.6, encoder='lstm'):
    options = locals().copy()
    print 'options', sorted(options.items())
    numpy.random.seed(11)

    labels = numpy.arange(batch_size) % 2
    half = n_words / 2
    seqs = [label * half + numpy.random.randint(0, half, 2 + i % 3)
            for i, label in enumerate(labels)]

    tparams = OrderedDict()
    for name, value in init_params(options).iteritems():
        tparams[name] = theano.shared(value, name=name)
    x, mask, y, f_pred, cost = build_model(tparams, options)
    grads = tensor.grad(cost, wrt=tparams.values())
    lr = tensor.scalar(name='lr')
    f_grad, f_update = optimizers.momentum(lr, tparams, grads, x, mask, y, cost)

    xs, masks = prepare_data(seqs, maxlen)
    costs = []
    for epoch in xrange(max_epochs):
        costs.append(f_grad(xs, masks, labels))
        f_update(lrate)
    return costs, f_pred(xs, masks), labels


if __name__ == '__main__':
    costs, predicted, labels = train()
    print 'cost', costs[0], '->', costs[-1]
    assert costs[-1] < 0.7 * costs[0]
    assert predicted.tolist() == labels.tolist()
