# frameworks: theano-1.0
"""Forecast a second-order process with a leaky reservoir and a learned read-out."""
from collections import namedtuple
from functools import partial

import numpy as np
from theano import config, function, grad, scan, shared, tensor

config.floatX = "float32"
config.optimizer = "fast_compile"

Reservoir = namedtuple("Reservoir", "w_in w_rec leak")

HYPER = dict(n_inputs=2, n_units=9, n_outputs=3, n_steps=20, washout=4, epochs=25)


def floats(array):
    return np.asarray(array, dtype=config.floatX)


def make_reservoir(rng, n_inputs, n_units, **unused):
    w_rec = rng.randn(n_units, n_units)
    w_rec *= 0.8 / np.abs(np.linalg.eigvals(w_rec)).max()
    return Reservoir(shared(floats(rng.randn(n_inputs, n_units))), shared(floats(w_rec)), 0.5)


def reservoir_step(reservoir, u, x, energy):
    drive = tensor.tanh(tensor.dot(u, reservoir.w_in) + tensor.dot(x, reservoir.w_rec))
    x = (1 - reservoir.leak) * x + reservoir.leak * drive
    return x, energy + tensor.sum(x ** 2)


def run_reservoir(reservoir, inputs, n_units):
    rest = tensor.zeros([n_units], dtype="float32")
    (states, energy), _ = scan(
        partial(reservoir_step, reservoir),
        sequences=[inputs],
        outputs_info=[rest, tensor.constant(0, dtype="float32")],
    )
    return states, energy[-1]


def second_order(inputs, mixing, n_outputs):
    """y[t] = y[t-1] / 2 - y[t-2] / 4 + u[t] M, starting from rest."""
    past = tensor.zeros((2, n_outputs), dtype="float32")
    ys, _ = scan(
        lambda u, y2, y1, m: 0.5 * y1 - 0.25 * y2 + tensor.dot(u, m),
        sequences=inputs,
        outputs_info=[dict(initial=past, taps=[-2, -1])],
        non_sequences=[mixing],
    )
    return ys


def with_bias(states):
    padded = tensor.ones((states.shape[0], states.shape[1] + 1), dtype="float32")
    padded = tensor.set_subtensor(padded[:, :-1], states)
    return padded


def numpy_states(reservoir, inputs):
    x = np.zeros(len(reservoir.w_rec.get_value()))
    states = []
    for u in inputs:
        x = (x + np.tanh(u.dot(reservoir.w_in.get_value()) + x.dot(reservoir.w_rec.get_value()))) / 2
        states.append(x)
    return np.array(states)


def experiment(hyper):
    rng = np.random.RandomState(4)
    signal = floats(rng.randn(hyper["n_steps"], hyper["n_inputs"]))
    mixing = shared(floats(rng.randn(hyper["n_inputs"], hyper["n_outputs"])))
    reservoir = make_reservoir(rng, **hyper)

    u = tensor.fmatrix("u")
    states, energy = run_reservoir(reservoir, u, hyper["n_units"])
    simulate = function([u], [states, energy, second_order(u, mixing, hyper["n_outputs"])])
    xs, total_energy, targets = simulate(signal)

    x, y = tensor.fmatrix("x"), tensor.fmatrix("y")
    rate = tensor.fscalar("rate")
    w_out = shared(np.zeros((hyper["n_units"] + 1, hyper["n_outputs"]), dtype="float32"))
    velocity = shared(np.zeros((hyper["n_units"] + 1, hyper["n_outputs"]), dtype="float32"))
    residual = (tensor.dot(with_bias(x), w_out) - y)[hyper["washout"] :]
    per_output = tensor.mean(residual ** 2, axis=0)
    cost = per_output.sum()
    push = 0.75 * velocity - rate * grad(cost, w_out)
    fit = function([x, y, rate], cost, updates={velocity: push, w_out: w_out + push})
    report = function([x, y], per_output)

    costs = [fit(xs, targets, 0.125) for _ in range(hyper["epochs"])]
    errors = report(xs, targets)
    print("error per output:", errors)
    assert np.allclose(xs, numpy_states(reservoir, signal), atol=1e-4)
    assert np.isclose(total_energy, (xs ** 2).sum(), rtol=1e-3)
    assert errors.shape == (hyper["n_outputs"],)
    assert costs[-1] < 0.5 * costs[0]


if __name__ == "__main__":
    experiment(HYPER)
