# frameworks: tf-1.15
"""A conditional variational autoencoder on binary patterns."""
import functools

import numpy as np
import tensorflow.compat.v1 as tf

architecture = {
    "n_input": 12,
    "n_classes": 3,
    "n_hidden_enc": 10,
    "n_hidden_dec": 9,
    "n_z": 2,
}


def glorot(fan_in, fan_out):
    limit = np.sqrt(6.0 / (fan_in + fan_out))
    return tf.random_uniform((fan_in, fan_out), minval=-limit, maxval=limit, dtype=tf.float32)


def scoped(method):
    @functools.wraps(method)
    def wrapper(self, *args):
        with tf.name_scope(method.__name__):
            return method(self, *args)

    return wrapper


class ConditionalVAE(object):
    def __init__(self, arch, learning_rate=0.03, batch_size=15):
        self.arch = arch
        self.batch_size = batch_size
        self.weights, self.biases = self._make_parameters(**arch)

        self.x = tf.placeholder(tf.float32, [None, arch["n_input"]])
        self.label = tf.placeholder(tf.int64, [None])
        self.beta = tf.placeholder(tf.float32, [])
        condition = tf.one_hot(self.label, arch["n_classes"])

        self.mu, log_var = self.encoder(self.x, condition)
        eps = tf.random_normal((batch_size, arch["n_z"]), dtype=tf.float32)
        self.z = self.mu + tf.exp(0.5 * log_var) * eps
        logits = self.decoder(self.z, condition)
        self.x_mean = tf.sigmoid(logits)

        rebuild = tf.reduce_sum(tf.nn.sigmoid_cross_entropy_with_logits(labels=self.x, logits=logits), 1)
        kl = -0.5 * tf.reduce_sum(1 + log_var - tf.square(self.mu) - tf.exp(log_var), 1)
        self.cost = tf.reduce_mean(rebuild + self.beta * kl)
        self.optimizer = tf.train.RMSPropOptimizer(learning_rate, momentum=0.5).minimize(self.cost)

        self.sess = tf.Session()
        self.sess.run(tf.global_variables_initializer())

    @staticmethod
    def _make_parameters(n_input, n_classes, n_hidden_enc, n_hidden_dec, n_z):
        weights = {
            "enc": tf.Variable(glorot(n_input + n_classes, n_hidden_enc)),
            "stats": tf.Variable(glorot(n_hidden_enc, 2 * n_z)),
            "dec": tf.Variable(glorot(n_z + n_classes, n_hidden_dec)),
            "out": tf.Variable(glorot(n_hidden_dec, n_input)),
        }
        biases = {
            "enc": tf.Variable(tf.zeros([n_hidden_enc], dtype=tf.float32)),
            "stats": tf.Variable(tf.zeros([2 * n_z], dtype=tf.float32)),
            "dec": tf.Variable(tf.zeros([n_hidden_dec], dtype=tf.float32)),
            "out": tf.Variable(tf.zeros([n_input], dtype=tf.float32)),
        }
        return weights, biases

    def affine(self, name, x):
        return tf.add(tf.matmul(x, self.weights[name]), self.biases[name])

    @scoped
    def encoder(self, x, condition):
        hidden = tf.nn.softplus(self.affine("enc", tf.concat([x, condition], 1)))
        return tf.split(self.affine("stats", hidden), 2, axis=1)

    @scoped
    def decoder(self, z, condition):
        return self.affine("out", tf.nn.softplus(self.affine("dec", tf.concat([z, condition], 1))))

    def partial_fit(self, X, labels, beta):
        feed = {self.x: X, self.label: labels, self.beta: beta}
        return self.sess.run((self.optimizer, self.cost), feed_dict=feed)[1]

    def transform(self, X, labels):
        return self.sess.run(self.mu, feed_dict={self.x: X, self.label: labels})

    def generate(self, labels):
        z = np.zeros((self.batch_size, self.arch["n_z"]))
        return self.sess.run(self.x_mean, feed_dict={self.z: z, self.label: labels})


np.random.seed(0)
tf.set_random_seed(0)
patterns = np.random.binomial(1, 0.5, size=(architecture["n_classes"], architecture["n_input"]))
vae = ConditionalVAE(architecture)
labels = np.arange(vae.batch_size) % architecture["n_classes"]
X = patterns[labels].astype(np.float32)

costs = [vae.partial_fit(X, labels, min(1.0, epoch / 10)) for epoch in range(80)]
codes = vae.transform(X, labels)
samples = vae.generate(labels)
print("cost", costs[0], costs[-1])
assert costs[-1] < 0.5 * costs[0]
assert codes.shape == (vae.batch_size, architecture["n_z"])
assert ((samples > 0.5) == X).mean() > 0.9
