# frameworks: theano-1.0
"""A linear-chain CRF: forward algorithm, Viterbi decoding, and a brute-force check."""
import argparse
import itertools

import numpy as np
import theano as th
import theano.tensor as T

th.config.floatX = "float64"
th.config.optimizer = "fast_compile"


def log_sum_exp(x, axis):
    top = x.max(axis=axis, keepdims=True)
    return T.log(T.exp(x - top).sum(axis=axis)) + x.max(axis=axis)


class CRF:
    def __init__(self, n_features, n_tags, seed=3):
        rng = np.random.RandomState(seed)
        self.n_tags = n_tags
        self.emit = th.shared(rng.randn(n_features, n_tags), "emit")
        self.move = th.shared(rng.randn(n_tags, n_tags), "move")

    @property
    def params(self):
        return [self.emit, self.move]

    def scores(self, features):
        return T.dot(features, self.emit)

    def log_partition(self, scores):
        def forward(score, alpha, move):
            return log_sum_exp(alpha.dimshuffle(0, "x") + move, axis=0) + score

        alphas, _ = th.scan(forward, sequences=scores[1:], outputs_info=scores[0], non_sequences=self.move)
        return log_sum_exp(alphas[-1], axis=0)

    def path_score(self, scores, tags):
        return scores[T.arange(tags.shape[0]), tags].sum() + self.move[tags[:-1], tags[1:]].sum()

    def viterbi(self, scores):
        def extend(score, best):
            options = best.dimshuffle(0, "x") + self.move
            return options.max(axis=0) + score, T.cast(options.argmax(axis=0), "int32")

        (bests, pointers), _ = th.scan(extend, sequences=[scores[1:]], outputs_info=[scores[0], None])
        last = T.cast(bests[-1].argmax(), "int32")
        earlier, _ = th.scan(lambda row, tag: row[tag], sequences=pointers, outputs_info=last, go_backwards=True)
        path = T.zeros((scores.shape[0],), dtype="int32")
        path = T.set_subtensor(path[:-1], earlier[::-1])
        path = T.set_subtensor(path[-1], last)
        return path

    def confusion(self, gold, guess):
        def tally(g, p, table, right):
            table = T.inc_subtensor(table[g, p], 1)
            return table, right + T.eq(g, p)

        start = [T.zeros((self.n_tags, self.n_tags), dtype="int64"), T.zeros((), dtype="int64")]
        (table, right), _ = th.reduce(tally, [gold, guess], start)
        return table, right


def brute_force(scores, move):
    length, n_tags = scores.shape
    totals = {}
    for path in itertools.product(range(n_tags), repeat=length):
        totals[path] = sum(scores[i, t] for i, t in enumerate(path))
        totals[path] += sum(move[a, b] for a, b in zip(path, path[1:]))
    return np.log(np.exp(list(totals.values())).sum()), max(totals, key=totals.get)


def main(args):
    rng = np.random.RandomState(args.seed)
    xs = rng.randn(args.length, args.features)
    ys = rng.randint(0, args.tags, size=(args.length,)).astype("int32")

    features, tags = T.dmatrix("features"), T.ivector("tags")
    crf = CRF(args.features, args.tags)
    scores = crf.scores(features)
    log_z = crf.log_partition(scores)
    nll = log_z - crf.path_score(scores, tags)
    updates = [(p, p - args.rate * T.grad(nll, p)) for p in crf.params]
    path = crf.viterbi(scores)
    table, right = crf.confusion(tags, path)

    learn = th.function([features, tags], nll, updates=updates)
    decode = th.function([features, tags], [log_z, path, table, right])

    curve = [learn(xs, ys) for _ in range(args.epochs)]
    z, best, counts, n_right = decode(xs, ys)
    want_z, want_best = brute_force(xs.dot(crf.emit.get_value()), crf.move.get_value())
    assert curve[-1] <= curve[0]
    assert np.isclose(z, want_z)
    assert tuple(best) == want_best
    assert counts.sum() == args.length and np.trace(counts) == n_right


if __name__ == "__main__":
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("--features", type=int, default=6)
    cli.add_argument("--tags", type=int, default=3)
    cli.add_argument("--length", type=int, default=5)
    cli.add_argument("--epochs", type=int, default=4)
    cli.add_argument("--rate", type=float, default=0.3)
    cli.add_argument("--seed", type=int, default=0)
    main(cli.parse_args())
