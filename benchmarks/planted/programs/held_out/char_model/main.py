# frameworks: tf-1.15
"""Train an LSTM language model and score it with a weight-sharing copy."""
import tensorflow as tf

from model import LanguageModel
from reader import BatchReader

flags = tf.app.flags
flags.DEFINE_integer("vocab_size", 7, "Number of distinct characters.")
flags.DEFINE_integer("embed_size", 5, "Width of the embedding.")
flags.DEFINE_integer("hidden_size", 12, "Units in each layer.")
flags.DEFINE_integer("num_layers", 1, "Stacked LSTM layers.")
flags.DEFINE_integer("batch_size", 8, "Windows in a batch.")
flags.DEFINE_integer("num_steps", 4, "Length of a window.")
flags.DEFINE_float("max_grad_norm", 5.0, "Gradient clipping threshold.")
flags.DEFINE_float("learning_rate", 0.1, "Adam step size.")
FLAGS = flags.FLAGS


def run_epoch(session, model, reader, batches=30):
    costs = []
    for _ in range(batches):
        x, y = reader.next_batch()
        feed = {model.inputs: x, model.targets: y, model.keep_prob: 0.9}
        cost, _ = session.run([model.cost, model.train_op], feed)
        costs.append(cost)
    return costs


def main(_):
    tf.set_random_seed(1)
    initializer = tf.random_uniform_initializer(-0.3, 0.3, seed=1)
    with tf.variable_scope("lm", initializer=initializer):
        trainer = LanguageModel(FLAGS, FLAGS.batch_size, FLAGS.num_steps, is_training=True)
    with tf.variable_scope("lm", reuse=True):
        scorer = LanguageModel(FLAGS, batch_size=3, num_steps=6, is_training=False)

    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        trainer.assign_lr(session, FLAGS.learning_rate)
        costs = run_epoch(session, trainer, BatchReader(FLAGS.vocab_size, FLAGS.batch_size, FLAGS.num_steps))
        x, y = BatchReader(FLAGS.vocab_size, batch_size=3, num_steps=6).next_batch()
        accuracy = session.run(scorer.accuracy, {scorer.inputs: x, scorer.targets: y, scorer.keep_prob: 1.0})

    print("cost %.2f -> %.2f, accuracy %.2f" % (costs[0], costs[-1], accuracy))
    assert costs[-1] <= 0.5 * costs[0]
    assert accuracy > 0.8


if __name__ == "__main__":
    tf.app.run()
