# frameworks: tf-0.12
"""An LSTM written with tf.scan, its two states packed in one tensor, learns a running mean."""
import numpy as np
import tensorflow as tf


class PackedLSTM(object):

    def __init__(self, input_size, hidden_size, target_size, batch_size):
        self.input_size = input_size
        self.hidden_size = hidden_size
        self.target_size = target_size
        self.batch_size = batch_size

        self.W = tf.Variable(tf.random_normal([input_size + hidden_size, 4 * hidden_size], stddev=0.3))
        self.b = tf.Variable(tf.zeros([4 * hidden_size]))
        self.Wo = tf.Variable(tf.random_normal([hidden_size, target_size], stddev=0.3))
        self.bo = tf.Variable(tf.zeros([target_size], dtype=tf.float32))

        self.inputs = tf.placeholder(tf.float32, shape=[batch_size, None, input_size], name='inputs')

    def step(self, packed, x):
        h, c = tf.unpack(packed)
        gates = tf.matmul(tf.concat(1, [x, h]), self.W) + self.b
        i, f, o, g = tf.split(1, 4, gates)
        c = tf.sigmoid(f) * c + tf.mul(tf.sigmoid(i), tf.tanh(g))
        h = tf.sigmoid(o) * tf.tanh(c)
        return tf.pack([h, c])

    def states(self):
        time_major = tf.transpose(self.inputs, perm=[1, 0, 2])
        blank = tf.zeros([self.batch_size, self.hidden_size], dtype=tf.float32)
        history = tf.scan(self.step, time_major, initializer=tf.pack([blank, blank]))
        hs, cs = tf.unpack(history, num=2, axis=1)
        return hs, cs

    def read_out(self, h):
        return tf.matmul(h, self.Wo) + self.bo

    def outputs(self):
        hs, cs = self.states()
        self.largest_cell = tf.reduce_max(tf.abs(cs))
        return tf.transpose(tf.map_fn(self.read_out, hs), perm=[1, 0, 2])


def running_mean(sequences):
    """The targets, also computed in the graph."""
    def accumulate(state, x):
        total, count = state
        return total + x, count + 1.0

    time_major = tf.transpose(sequences, [1, 0, 2])
    start = (tf.zeros_like(time_major[0]), tf.constant(0.0, dtype=tf.float32))
    totals, counts = tf.scan(accumulate, time_major, initializer=start)
    return tf.transpose(totals / tf.reshape(counts, [-1, 1, 1]), [1, 0, 2])


def make_batch(rng, batch_size, length, width):
    return rng.uniform(-1, 1, size=(batch_size, length, width)).astype(np.float32)


input_size = 3
hidden_size = 7
batch_size = 6
length = 5
iterations = 40

tf.set_random_seed(2)
rng = np.random.RandomState(2)

rnn = PackedLSTM(input_size, hidden_size, input_size, batch_size)
outputs = rnn.outputs()
means = running_mean(rnn.inputs)

y = tf.placeholder(tf.float32, shape=[batch_size, None, input_size], name='y')
learning_rate = tf.placeholder(tf.float32, shape=[])
per_step = tf.reduce_mean(tf.reduce_sum(tf.square(tf.sub(outputs, y)), 2), 0)
loss = tf.reduce_mean(per_step)
train_step = tf.train.MomentumOptimizer(learning_rate, 0.8).minimize(loss)

sess = tf.InteractiveSession()
sess.run(tf.initialize_all_variables())

X = make_batch(rng, batch_size, length, input_size)
Y = sess.run(means, feed_dict={rnn.inputs: X})

curve = []
for it in xrange(iterations):
    value, _ = sess.run([loss, train_step], feed_dict={rnn.inputs: X, y: Y, learning_rate: 0.3})
    curve.append(value)
    if it % 10 == 0:
        print "iteration %d: loss %.4f" % (it, value)

profile = sess.run(per_step, feed_dict={rnn.inputs: X, y: Y})
largest = sess.run(rnn.largest_cell, feed_dict={rnn.inputs: X})
print "loss by position:", profile

assert np.allclose(Y, X.cumsum(1) / np.arange(1, length + 1)[:, None], atol=1e-5)
assert profile.shape == (length,)
assert largest <= length
assert curve[-1] < 0.5 * curve[0]
