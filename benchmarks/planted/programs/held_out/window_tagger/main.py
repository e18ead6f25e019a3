# frameworks: theano-0.8
"""Slot tagging with an Elman network over context windows of word embeddings."""
import numpy
import theano
from theano import tensor as T
from collections import OrderedDict

theano.config.floatX = 'float32'
theano.config.optimizer = 'fast_compile'


def context_windows(words, width):
    """One row of word indices per position; -1 is the padding word."""
    pad = [-1] * (width // 2)
    padded = pad + list(words) + pad
    rows = [padded[i:i + width] for i in xrange(len(words))]
    return numpy.asarray(rows, dtype='int32')


def make_corpus(rng, n_sentences, vocab, n_tags):
    corpus = []
    for _ in xrange(n_sentences):
        words = rng.randint(0, vocab, size=(6,))
        tags = (words % n_tags).astype('int32')
        corpus.append((words, tags))
    return corpus


class Tagger(object):

    def __init__(self, rng, nh, nc, ne, de, cs):
        def uniform(name, shape):
            value = 0.4 * rng.uniform(-1.0, 1.0, shape)
            return theano.shared(value.astype(theano.config.floatX), name=name)

        self.emb = uniform('emb', (ne + 1, de))
        self.Wx = uniform('Wx', (de * cs, nh))
        self.Wh = uniform('Wh', (nh, nh))
        self.W = uniform('W', (nh, nc))
        self.bh = theano.shared(numpy.zeros(nh, dtype=theano.config.floatX))
        self.b = theano.shared(numpy.zeros(nc, dtype=theano.config.floatX))
        self.h0 = theano.shared(numpy.zeros(nh, dtype=theano.config.floatX))
        self.params = [self.emb, self.Wx, self.Wh, self.W, self.bh, self.b, self.h0]

        idxs = T.imatrix('idxs')
        tags = T.ivector('tags')
        lr = T.fscalar('lr')
        x = self.emb[idxs].reshape((idxs.shape[0], de * cs))

        def recurrence(x_t, h_tm1):
            h_t = T.tanh(T.dot(x_t, self.Wx) + T.dot(h_tm1, self.Wh) + self.bh)
            s_t = T.nnet.softmax(T.dot(h_t, self.W) + self.b)
            return [h_t, s_t]

        [h, s], _ = theano.scan(fn=recurrence, sequences=x,
                                outputs_info=[self.h0, None],
                                n_steps=x.shape[0])
        p_tag = s[:, 0, :]
        guess = T.argmax(p_tag, axis=1)
        nll = -T.mean(T.log(p_tag)[T.arange(x.shape[0]), tags])

        grads = T.grad(nll, self.params)
        updates = OrderedDict((p, p - lr * g) for p, g in zip(self.params, grads))

        self.classify = theano.function(inputs=[idxs], outputs=guess)
        self.train = theano.function(inputs=[idxs, tags, lr], outputs=nll,
                                     updates=updates)
        norms = T.sqrt((self.emb ** 2).sum(axis=1))
        self.normalize = theano.function(
            inputs=[], updates={self.emb: self.emb / norms.dimshuffle(0, 'x')})


def accuracy(model, corpus, win):
    right = total = 0
    for words, tags in corpus:
        guess = model.classify(context_windows(words, win))
        right += (guess == tags).sum()
        total += len(tags)
    return right / float(total)


if __name__ == '__main__':
    s = {'lr': 0.5,
         'win': 3,
         'nhidden': 7,
         'emb_dimension': 5,
         'vocab': 8,
         'nclasses': 4,
         'nepochs': 5}

    rng = numpy.random.RandomState(345)
    corpus = make_corpus(rng, 6, s['vocab'], s['nclasses'])
    rnn = Tagger(rng, nh=s['nhidden'], nc=s['nclasses'], ne=s['vocab'],
                 de=s['emb_dimension'], cs=s['win'])

    history = []
    for epoch in xrange(s['nepochs']):
        costs = []
        for words, tags in corpus:
            costs.append(rnn.train(context_windows(words, s['win']), tags, s['lr']))
            rnn.normalize()
        history.append(numpy.mean(costs))
        print 'epoch %d, cost %.3f' % (epoch, history[-1])

    score = accuracy(rnn, corpus, s['win'])
    print 'accuracy', score
    assert history[-1] <= history[0]
    assert score > 0.5
    assert numpy.allclose((rnn.emb.get_value() ** 2).sum(1), 1, atol=1e-4)
