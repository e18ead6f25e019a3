"""Parameter initialisers and feed-forward functions, looked up by layer name."""
import numpy
import theano
import theano.tensor as tensor


def _p(prefix, name):
    return '%s_%s' % (prefix, name)


def norm_weight(nin, nout, scale=0.3):
    W = scale * numpy.random.randn(nin, nout)
    return W.astype('float32')


def param_init_lstm(options, params, prefix='lstm'):
    nin, dim = options['dim_word'], options['dim']
    params[_p(prefix, 'W')] = numpy.concatenate(
        [norm_weight(nin, dim) for _ in range(4)], axis=1)
    params[_p(prefix, 'U')] = numpy.concatenate(
        [norm_weight(dim, dim) for _ in range(4)], axis=1)
    params[_p(prefix, 'b')] = numpy.zeros((4 * dim,)).astype('float32')
    return params


def lstm_layer(tparams, below, options, prefix='lstm', mask=None):
    dim = options['dim']
    n_samples = below.shape[1]

    def gate(pre, k):
        return pre[:, k * dim:(k + 1) * dim]

    def _step(m_, x_, h_, c_):
        pre = x_ + tensor.dot(h_, tparams[_p(prefix, 'U')])
        keep = tensor.nnet.sigmoid(gate(pre, 0))
        admit = tensor.nnet.sigmoid(gate(pre, 1))
        show = tensor.nnet.sigmoid(gate(pre, 2))
        live = m_.dimshuffle(0, 'x')
        c = live * (keep * c_ + admit * tensor.tanh(gate(pre, 3))) + (1. - live) * c_
        h = live * show * tensor.tanh(c) + (1. - live) * h_
        return h, c

    projected = tensor.dot(below, tparams[_p(prefix, 'W')]) + tparams[_p(prefix, 'b')]
    zero = numpy.asarray(0., dtype='float32')
    rval, updates = theano.scan(_step, sequences=[mask, projected],
                                outputs_info=[tensor.alloc(zero, n_samples, dim),
                                              tensor.alloc(zero, n_samples, dim)],
                                name=_p(prefix, 'loop'))
    return rval[0]


layers = {'lstm': (param_init_lstm, lstm_layer)}


def get_layer(name):
    return layers[name]
