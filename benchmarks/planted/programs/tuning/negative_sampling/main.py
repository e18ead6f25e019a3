# frameworks: theano-1.0
# Word vectors by negative sampling, on a toy corpus with two topics.
import numpy as np
import theano
import theano.tensor as T

theano.config.floatX = "float64"
theano.config.optimizer = "fast_compile"

VOCAB = 10
DIM = 4
NEGATIVES = 3
BATCH = 16
STEPS = 60
RATE = 0.2

rng = np.random.RandomState(1)

# ---------------------------------------------------------------- data
# Even words only occur with even words, odd words with odd ones.


def next_batch():
    centre = rng.randint(0, VOCAB, size=(BATCH,))
    context = (centre + 2 * rng.randint(0, VOCAB, size=(BATCH,))) % VOCAB
    noise = rng.randint(0, VOCAB, size=(BATCH, NEGATIVES))
    return centre.astype("int32"), context.astype("int32"), noise.astype("int32")


# ---------------------------------------------------------------- parameters
W_in = theano.shared(rng.normal(0, 0.3, (VOCAB, DIM)), name="W_in")
W_out = theano.shared(rng.normal(0, 0.3, (VOCAB, DIM)), name="W_out")
bias = theano.shared(np.zeros((VOCAB,)), name="bias")
seen = theano.shared(np.zeros((VOCAB,), dtype="int64"), name="seen")
step = theano.shared(np.int64(0), name="step")

# ---------------------------------------------------------------- graph
centre = T.ivector("centre")
context = T.ivector("context")
noise = T.imatrix("noise")
rate = T.dscalar("rate")

v = W_in[centre]
u_pos = W_out[context]
u_neg = W_out[noise.flatten()]

pos_score = T.sum(v * u_pos, axis=1) + bias[context]
neg_vectors = u_neg.reshape((BATCH, NEGATIVES, DIM))
neg_score = T.sum(v.dimshuffle(0, "x", 1) * neg_vectors, axis=2) + bias[noise]

pos_loss = T.nnet.softplus(-pos_score)
neg_loss = T.nnet.softplus(neg_score).mean(axis=1)
loss = T.sum(pos_loss + neg_loss)

g_v, g_pos, g_neg, g_bias = T.grad(loss, [v, u_pos, u_neg, bias])

# Only the rows that were looked up are changed.
new_in = W_in
new_in = T.inc_subtensor(new_in[centre], -rate * g_v)
new_out = W_out
new_out = T.inc_subtensor(new_out[context], -rate * g_pos)
new_out = T.inc_subtensor(new_out[noise.flatten()], -rate * g_neg)
new_seen = seen
new_seen = T.inc_subtensor(new_seen[centre], 1)

train = theano.function(
    [centre, context, noise, rate],
    loss / BATCH,
    updates=[
        (W_in, new_in),
        (W_out, new_out),
        (bias, bias - 0.1 * rate * g_bias),
        (seen, new_seen),
        (step, step + 1),
    ],
)

query = T.ivector("query")
unit = W_in / T.sqrt(T.sum(W_in ** 2, axis=1, keepdims=True))
similarity = T.dot(unit[query], unit.T)
similarity = T.set_subtensor(similarity[T.arange(query.shape[0]), query], -1.0)
nearest = theano.function([query], T.argmax(similarity, axis=1))

# ---------------------------------------------------------------- training
losses = []
for it in range(STEPS):
    c, o, n = next_batch()
    losses.append(train(c, o, n, RATE))
    if it % 20 == 0:
        print("step", it, "loss", losses[-1])

probes = np.arange(6, dtype="int32")
neighbours = nearest(probes)
print("neighbours", neighbours)

assert step.get_value() == STEPS
assert seen.get_value().sum() == STEPS * BATCH
assert np.mean(losses[-10:]) < np.mean(losses[:10])
assert neighbours.shape == probes.shape
assert (neighbours != probes).all()
assert (neighbours % 2 == probes % 2).all()
