import tensorflow as tf


class LanguageModel(object):
    def __init__(self, config, batch_size, num_steps, is_training):
        self.inputs = tf.placeholder(tf.int32, [batch_size, num_steps], name="inputs")
        self.targets = tf.placeholder(tf.int32, [batch_size, num_steps], name="targets")
        self.keep_prob = tf.placeholder(tf.float32, [], name="keep_prob")

        embedding = tf.get_variable("embedding", [config.vocab_size, config.embed_size], dtype=tf.float32)
        embedded = tf.nn.dropout(tf.nn.embedding_lookup(embedding, self.inputs), self.keep_prob)

        cell = tf.nn.rnn_cell.MultiRNNCell(
            [tf.nn.rnn_cell.BasicLSTMCell(config.hidden_size) for _ in range(config.num_layers)]
        )
        self.initial_state = cell.zero_state(batch_size, tf.float32)
        outputs, self.final_state = tf.nn.dynamic_rnn(cell, embedded, initial_state=self.initial_state)

        flat = tf.reshape(outputs, [-1, config.hidden_size])
        softmax_w = tf.get_variable("softmax_w", [config.hidden_size, config.vocab_size])
        softmax_b = tf.get_variable("softmax_b", [config.vocab_size])
        logits = tf.reshape(tf.matmul(flat, softmax_w) + softmax_b, [batch_size, num_steps, config.vocab_size])
        self.prediction = tf.argmax(logits, axis=2, output_type=tf.int32)
        losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=self.targets, logits=logits)
        self.cost = tf.reduce_mean(tf.reduce_sum(losses, axis=1))
        self.accuracy = tf.reduce_mean(tf.cast(tf.equal(self.prediction, self.targets), tf.float32))
        if not is_training:
            return

        self.lr = tf.Variable(0.0, trainable=False)
        self.new_lr = tf.placeholder(tf.float32, shape=[])
        self.lr_update = tf.assign(self.lr, self.new_lr)
        tvars = tf.trainable_variables()
        grads, _ = tf.clip_by_global_norm(tf.gradients(self.cost, tvars), config.max_grad_norm)
        self.train_op = tf.train.AdamOptimizer(self.lr).apply_gradients(zip(grads, tvars))

    def assign_lr(self, session, value):
        session.run(self.lr_update, feed_dict={self.new_lr: value})
