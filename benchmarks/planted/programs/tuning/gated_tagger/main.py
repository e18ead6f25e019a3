# frameworks: tf-1.15
"""Tag each token with a property of the token before it; sentences differ in length."""
import numpy as np
import tensorflow as tf

from cells import TraceCell


def build_graph(options):
    words = tf.placeholder(tf.int32, [None, options["max_len"]], name="words")
    tags = tf.placeholder(tf.int32, [None, options["max_len"]], name="tags")
    lengths = tf.placeholder(tf.int32, [None], name="lengths")

    pretrained = np.random.RandomState(1).randn(options["n_words"], options["dim_word"])
    table = tf.Variable(pretrained.astype(np.float32), name="table")
    embedded = tf.nn.embedding_lookup(table, words)

    cell = TraceCell(options["dim"], options["dim_word"])
    states, last = tf.nn.dynamic_rnn(cell, embedded, sequence_length=lengths, dtype=tf.float32)
    features = tf.concat([states, embedded], axis=2)

    projection = tf.get_variable("projection", [options["dim"] + options["dim_word"], options["n_tags"]])
    logits = tf.einsum("btd,dk->btk", features, projection)
    mask = tf.sequence_mask(lengths, options["max_len"], dtype=tf.float32)
    token_loss = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=tags, logits=logits) * mask
    sentence_loss = tf.reduce_sum(token_loss, axis=1) / tf.cast(lengths, tf.float32)
    loss = tf.reduce_mean(sentence_loss)

    guess = tf.cast(tf.argmax(logits, axis=2), tf.int32)
    right = tf.reduce_sum(tf.cast(tf.equal(guess, tags), tf.float32) * mask)
    return dict(
        words=words,
        tags=tags,
        lengths=lengths,
        loss=loss,
        summary=last.hidden,
        accuracy=right / tf.reduce_sum(mask),
        train=tf.train.AdagradOptimizer(options["lrate"]).minimize(loss),
    )


def make_data(options):
    rng = np.random.RandomState(0)
    words = rng.randint(0, options["n_words"], size=(options["batch_size"], options["max_len"]))
    tags = np.zeros((options["batch_size"], options["max_len"]), dtype=np.int32)
    tags[:, 1:] = words[:, :-1] % options["n_tags"]
    lengths = rng.randint(1, options["max_len"] + 1, size=(options["batch_size"],))
    return words, tags, lengths


def train(n_words=8, n_tags=3, dim_word=4, dim=9, max_len=6, batch_size=10, lrate=0.5, updates=50):
    options = locals().copy()
    tf.reset_default_graph()
    tf.set_random_seed(3)
    g = build_graph(options)
    words, tags, lengths = make_data(options)

    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        feed = {g["words"]: words, g["tags"]: tags, g["lengths"]: lengths}
        losses = [sess.run([g["loss"], g["train"]], feed)[0] for _ in range(updates)]
        accuracy = sess.run(g["accuracy"], feed)
        summary = sess.run(g["summary"], feed_dict={g["words"]: words, g["lengths"]: lengths})

    print("loss %.3f -> %.3f, accuracy %.2f" % (losses[0], losses[-1], accuracy))
    assert losses[-1] <= 0.5 * losses[0]
    assert accuracy > 0.8
    assert summary.shape == (batch_size, dim)


if __name__ == "__main__":
    train()
