# frameworks: tf-1.15
"""Which quadrant of the picture is bright?"""
import argparse

import tensorflow as tf

import ops
from data.blobs import make_blobs


def parse_args():
    parser = argparse.ArgumentParser()
    parser.add_argument("--side", type=int, default=8)
    parser.add_argument("--channels", type=int, default=3)
    parser.add_argument("--filters", type=int, default=5)
    parser.add_argument("--hidden", type=int, default=10)
    parser.add_argument("--batch-size", type=int, default=12)
    parser.add_argument("--steps", type=int, default=25)
    return parser.parse_args()


def inference(images, keep_prob, args):
    h = ops.conv_block(ops.standardize(images), args.channels, args.filters)
    h = ops.two_branches(h, width=3)
    h = ops.conv_block(h, n_in=6, n_out=7)
    features = (args.side // 4) ** 2 * 7
    flat = tf.reshape(h, [-1, features])
    fc = tf.nn.relu(tf.matmul(flat, ops.weight_variable([features, args.hidden])) + ops.bias_variable([args.hidden]))
    return tf.layers.dense(tf.nn.dropout(fc, keep_prob), units=4)


def main():
    args = parse_args()
    train_x, train_y = make_blobs(args.batch_size, args.side, args.channels, seed=0)
    test_x, test_y = make_blobs(20, args.side, args.channels, seed=1)

    graph = tf.Graph()
    with graph.as_default():
        tf.set_random_seed(7)
        x = tf.placeholder(tf.float32, [None, args.side, args.side, args.channels])
        y_ = tf.placeholder(tf.float32, [None, 4])
        keep_prob = tf.placeholder(tf.float32)
        logits = inference(x, keep_prob, args)
        loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits_v2(labels=y_, logits=logits))
        train_step = tf.train.AdamOptimizer(0.02).minimize(loss)
        correct = tf.equal(tf.argmax(logits, 1), tf.argmax(y_, 1))
        accuracy = tf.reduce_mean(tf.cast(correct, tf.float32))
        init = tf.global_variables_initializer()

    with tf.Session(graph=graph) as sess:
        init.run()
        before = loss.eval(feed_dict={x: train_x, y_: train_y, keep_prob: 1.0})
        for _ in range(args.steps):
            train_step.run(feed_dict={x: train_x, y_: train_y, keep_prob: 0.9})
        after, score = sess.run([loss, accuracy], feed_dict={x: test_x, y_: test_y, keep_prob: 1.0})

    print("loss %.3f -> %.3f, accuracy %.2f" % (before, after, score))
    assert after < before
    assert score > 0.7


if __name__ == "__main__":
    main()
