# frameworks: tf-1.15
"""An attention decoder, unrolled with tf.while_loop, that learns to reverse its input."""
import collections

import numpy as np
import tensorflow as tf

HParams = collections.namedtuple("HParams", ["vocab", "length", "embed", "units", "batch", "rate"])


def linear(x, width, name):
    with tf.variable_scope(name, reuse=tf.AUTO_REUSE):
        w = tf.get_variable("w", [x.get_shape()[-1].value, width])
        b = tf.get_variable("b", [width], initializer=tf.zeros_initializer())
    return tf.matmul(x, w) + b


class Reverser:
    def __init__(self, hps):
        self.hps = hps
        self._add_placeholders()
        self._add_encoder()
        self._add_decoder()
        self._add_training()

    def _add_placeholders(self):
        hps = self.hps
        self.source = tf.placeholder(tf.int32, [hps.batch, hps.length], "source")
        self.target = tf.placeholder(tf.int32, [hps.batch, hps.length], "target")
        self.temperature = tf.placeholder(tf.float32, [], "temperature")

    def _add_encoder(self):
        hps = self.hps
        table = tf.get_variable("table", [hps.vocab, hps.embed])
        self.keys = tf.get_variable("positions", [hps.length, hps.units])
        self.memory = tf.nn.embedding_lookup(table, self.source)

    def attend(self, state):
        scores = tf.matmul(state, self.keys, transpose_b=True) / self.temperature
        weights = tf.nn.softmax(scores)
        context = tf.reduce_sum(self.memory * tf.expand_dims(weights, 2), axis=1)
        return context, weights

    def _add_decoder(self):
        hps = self.hps
        clock = tf.get_variable("clock", [hps.length, hps.units])

        def more(t, *_):
            return t < hps.length

        def body(t, state, context, logits_ta, weights_ta):
            state = tf.tanh(linear(tf.concat([state, context], axis=1), hps.units, "cell") + clock[t])
            context, weights = self.attend(state)
            logits_ta = logits_ta.write(t, linear(context, hps.vocab, "out"))
            weights_ta = weights_ta.write(t, weights)
            return t + 1, state, context, logits_ta, weights_ta

        start = (
            tf.constant(0, dtype=tf.int32),
            tf.zeros([hps.batch, hps.units], dtype=tf.float32),
            tf.zeros([hps.batch, hps.embed], dtype=tf.float32),
            tf.TensorArray(tf.float32, size=hps.length),
            tf.TensorArray(tf.float32, size=hps.length),
        )
        _, _, _, logits_ta, weights_ta = tf.while_loop(more, body, start)
        self.logits = tf.transpose(logits_ta.stack(), [1, 0, 2])
        self.alignments = tf.transpose(weights_ta.stack(), [1, 0, 2])
        self.output = tf.argmax(self.logits, axis=-1)

    def _add_training(self):
        onehot = tf.one_hot(self.target, self.hps.vocab, dtype=tf.float32)
        self.loss = -tf.reduce_mean(tf.reduce_sum(onehot * tf.nn.log_softmax(self.logits), axis=2))
        self.train_op = tf.train.AdamOptimizer(self.hps.rate).minimize(self.loss)

    def train_step(self, sess, source):
        feed = {self.source: source, self.target: source[:, ::-1], self.temperature: 1.0}
        return sess.run([self.loss, self.train_op], feed_dict=feed)[0]

    def decode(self, sess, source):
        return sess.run([self.output, self.alignments], {self.source: source, self.temperature: 0.5})


def main():
    hps = HParams(vocab=5, length=3, embed=6, units=8, batch=16, rate=0.08)
    rng = np.random.RandomState(0)
    tf.set_random_seed(0)
    model = Reverser(hps)
    sess = tf.Session()
    sess.run(tf.global_variables_initializer())

    losses = []
    for _ in range(60):
        losses.append(model.train_step(sess, rng.randint(0, hps.vocab, size=(hps.batch, hps.length))))

    source = rng.randint(0, hps.vocab, size=(hps.batch, hps.length))
    output, alignments = model.decode(sess, source)
    print("loss", losses[0], losses[-1])
    assert losses[-1] <= 0.5 * losses[0]
    assert (output == source[:, ::-1]).mean() > 0.8
    assert alignments.shape == (hps.batch, hps.length, hps.length)
    assert np.allclose(alignments.sum(2), 1, atol=1e-4)


if __name__ == "__main__":
    main()
