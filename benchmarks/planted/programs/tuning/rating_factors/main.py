# frameworks: tf-0.12
"""Matrix factorisation with a small interaction network on top."""
import numpy as np
import tensorflow as tf

import network
from settings import FLAGS


def synthetic_ratings(rng):
    taste = rng.randn(FLAGS.num_users, 2)
    genre = rng.randn(2, FLAGS.num_items)
    return np.dot(taste, genre).astype(np.float32)


def fill_feed_dict(rng, table, users_pl, items_pl, ratings_pl):
    users = rng.randint(0, FLAGS.num_users, size=(FLAGS.batch_size,))
    items = rng.randint(0, FLAGS.num_items, size=(FLAGS.batch_size,))
    feed_dict = {
        users_pl: users,
        items_pl: items,
        ratings_pl: table[users, items],
    }
    return feed_dict


def main(argv=None):
    rng = np.random.RandomState(6)
    table = synthetic_ratings(rng)

    with tf.Graph().as_default():
        tf.set_random_seed(6)
        users = tf.placeholder(tf.int32, shape=[None])
        items = tf.placeholder(tf.int32, shape=[None])
        ratings = tf.placeholder(tf.float32, shape=[FLAGS.batch_size])
        predicted, penalty = network.inference(users, items)
        error, train_op, step = network.training(predicted, ratings, penalty)
        grid = tf.reshape(predicted, [FLAGS.num_users, FLAGS.num_items])
        best = network.favourites(grid)

        sess = tf.Session()
        sess.run(tf.initialize_all_variables())
        errors = []
        for _ in xrange(FLAGS.max_steps):
            feed_dict = fill_feed_dict(rng, table, users, items, ratings)
            errors.append(sess.run([error, train_op], feed_dict=feed_dict)[0])

        all_users = np.repeat(np.arange(FLAGS.num_users), FLAGS.num_items)
        all_items = np.tile(np.arange(FLAGS.num_items), FLAGS.num_users)
        scores, picks = sess.run([grid, best], feed_dict={users: all_users, items: all_items})
        print 'error %.3f -> %.3f' % (errors[0], errors[-1])
        assert sess.run(step) == FLAGS.max_steps
        assert np.mean((scores - table) ** 2) < 0.2 * np.mean(table ** 2)
        assert picks.tolist() == scores.argmax(1).tolist()


if __name__ == '__main__':
    tf.app.run()
