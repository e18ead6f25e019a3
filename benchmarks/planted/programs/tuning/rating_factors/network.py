import tensorflow as tf

from settings import FLAGS


def _table(name, shape):
    return tf.get_variable(name, shape, dtype=tf.float32,
                           initializer=tf.truncated_normal_initializer(stddev=0.3))


def inference(users, items):
    with tf.variable_scope('embeddings'):
        p = tf.nn.embedding_lookup(_table('users', [FLAGS.num_users, FLAGS.rank]), users)
        q = tf.nn.embedding_lookup(_table('items', [FLAGS.num_items, FLAGS.rank]), items)
        item_bias = tf.gather(_table('item_bias', [FLAGS.num_items]), items)
    with tf.variable_scope('interaction'):
        both = tf.concat(1, [p, q])
        hidden = tf.nn.relu(tf.nn.xw_plus_b(both, _table('w1', [2 * FLAGS.rank, FLAGS.hidden]),
                                            _table('b1', [FLAGS.hidden])))
        deep = tf.squeeze(tf.matmul(hidden, _table('w2', [FLAGS.hidden, 1])), [1])
    penalty = tf.nn.l2_loss(p) + tf.nn.l2_loss(q)
    return tf.reduce_sum(tf.mul(p, q), 1) + deep + item_bias, penalty


def training(predicted, ratings, penalty):
    error = tf.reduce_mean(tf.square(predicted - ratings))
    step = tf.Variable(0, trainable=False, name='global_step', dtype=tf.int32)
    optimizer = tf.train.AdamOptimizer(0.05)
    return error, optimizer.minimize(error + FLAGS.decay * penalty, global_step=step), step


def favourites(scores):
    """The best item of each user, one user at a time."""
    def body(user, best):
        best = best.write(user, tf.cast(tf.argmax(scores[user, :], 0), tf.int32))
        return user + 1, best

    empty = tf.TensorArray(tf.int32, size=FLAGS.num_users)
    _, best = tf.while_loop(lambda user, _: user < FLAGS.num_users, body, [tf.constant(0), empty])
    return best.pack()
