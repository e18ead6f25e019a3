# frameworks: theano-0.8
"""Greedy pre-training of tied-weight denoising autoencoders, then a linear probe."""
from __future__ import division

import optparse

import numpy as np
import theano
import theano.tensor as TT

from corruption import masking_noise

theano.config.floatX = 'float32'
theano.config.optimizer = 'fast_compile'


def sharedX(value, name=None):
    return theano.shared(np.asarray(value, dtype=theano.config.floatX), name=name)


class Denoiser:
    def __init__(self, rng, n_visible, n_hidden):
        self.W = sharedX(rng.uniform(-0.5, 0.5, (n_visible, n_hidden)), 'W')
        self.hbias = sharedX(np.zeros(n_hidden), 'hbias')
        self.vbias = sharedX(np.zeros(n_visible), 'vbias')
        self.params = [self.W, self.hbias, self.vbias]

    def encode(self, v):
        return TT.nnet.sigmoid(TT.dot(v, self.W) + self.hbias)

    def decode(self, h):
        return TT.nnet.sigmoid(TT.dot(h, self.W.T) + self.vbias)

    def cost(self, v, level):
        z = self.decode(self.encode(masking_noise(v, level)))
        per_example = -TT.sum(v * TT.log(z) + (1 - v) * TT.log(1 - z), axis=1)
        return TT.mean(per_example)


def adagrad(cost, params, rate):
    updates = []
    for param in params:
        grad = TT.grad(cost, param)
        seen = sharedX(np.zeros(param.get_value().shape))
        total = seen + grad ** 2
        updates.append((seen, total))
        updates.append((param, param - rate * grad / TT.sqrt(total + 1e-6)))
    return updates


class Stack:
    def __init__(self, rng, n_in, sizes, n_out):
        self.x = TT.fmatrix('x')
        self.y = TT.fmatrix('y')
        self.layers = []
        self.codes = [self.x]
        for size in sizes:
            layer = Denoiser(rng, n_in, size)
            self.layers.append(layer)
            self.codes.append(layer.encode(self.codes[-1]))
            n_in = size
        self.probe = sharedX(np.zeros((n_in, n_out)), 'probe')

    def pretrainers(self):
        level = TT.fscalar('level')
        functions = []
        for layer, code in zip(self.layers, self.codes):
            cost = layer.cost(code, level)
            functions.append(theano.function([self.x, level], cost,
                                             updates=adagrad(cost, layer.params, 0.5)))
        return functions

    def probe_trainer(self):
        centred = self.codes[-1] - self.codes[-1].mean(axis=0)
        p = TT.nnet.softmax(TT.dot(centred, self.probe))
        cost = -(self.y * TT.log(p)).sum(axis=1).mean()
        return theano.function([self.x, self.y], cost, updates=adagrad(cost, [self.probe], 0.9))


parser = optparse.OptionParser()
parser.add_option('--visible', type='int', default=9)
parser.add_option('--classes', type='int', default=3)
parser.add_option('--epochs', type='int', default=15)
opts, _ = parser.parse_args([])

rng = np.random.RandomState(8)
prototypes = rng.binomial(1, 0.5, (opts.classes, opts.visible))
which = np.arange(12) % opts.classes
data = prototypes[which].astype('float32')
onehot = np.eye(opts.classes)[which].astype('float32')

stack = Stack(rng, opts.visible, sizes=[6, 4], n_out=opts.classes)
curves = []
for depth, pretrain in enumerate(stack.pretrainers()):
    curves.append([pretrain(data, 0.125) for _ in xrange(opts.epochs)])
    print 'layer %i: %.3f -> %.3f' % (depth, curves[-1][0], curves[-1][-1])

fit = stack.probe_trainer()
probe_curve = [fit(data, onehot) for _ in xrange(opts.epochs)]
print 'probe', probe_curve[-1]
assert curves[0][-1] < curves[0][0]
assert abs(probe_curve[0] - np.log(opts.classes)) < 1e-4
assert probe_curve[-1] < 0.8 * probe_curve[0]
