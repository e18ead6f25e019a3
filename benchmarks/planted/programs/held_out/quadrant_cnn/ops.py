import tensorflow as tf


def weight_variable(shape):
    return tf.Variable(tf.truncated_normal(shape, stddev=0.2, dtype=tf.float32))


def bias_variable(shape):
    return tf.Variable(tf.constant(0.05, shape=shape))


def conv_block(x, n_in, n_out, kernel=3):
    w = weight_variable([kernel, kernel, n_in, n_out])
    b = bias_variable([n_out])
    h = tf.nn.relu(tf.nn.bias_add(tf.nn.conv2d(x, w, strides=[1, 1, 1, 1], padding="SAME"), b))
    return tf.nn.max_pool(h, ksize=[1, 2, 2, 1], strides=[1, 2, 2, 1], padding="SAME")


def two_branches(x, width):
    narrow = tf.layers.conv2d(x, filters=width, kernel_size=1, activation=tf.nn.relu)
    wide = tf.layers.conv2d(x, filters=width, kernel_size=3, padding="same", activation=tf.nn.relu)
    return tf.concat([narrow, wide], axis=3)


def standardize(images):
    mean = tf.reduce_mean(images, axis=[1, 2, 3], keepdims=True)
    return images - mean
