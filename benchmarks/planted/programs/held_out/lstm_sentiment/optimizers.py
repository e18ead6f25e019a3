import theano


def momentum(lr, tparams, grads, x, mask, y, cost):
    speeds = [theano.shared(p.get_value() * 0., name='%s_speed' % k)
              for k, p in tparams.iteritems()]
    accumulate = [(v, 0.5 * v + g) for v, g in zip(speeds, grads)]
    f_grad = theano.function([x, mask, y], cost, updates=accumulate)
    descend = [(p, p - lr * v) for p, v in zip(tparams.values(), speeds)]
    f_update = theano.function([lr], [], updates=descend)
    return f_grad, f_update
