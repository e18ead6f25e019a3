import tensorflow as tf

tf.app.flags.DEFINE_integer('num_users', 9, 'Rows of the rating matrix')
tf.app.flags.DEFINE_integer('num_items', 7, 'Columns of the rating matrix')
tf.app.flags.DEFINE_integer('rank', 4, 'Width of the embeddings')
tf.app.flags.DEFINE_integer('hidden', 5, 'Width of the interaction layer')
tf.app.flags.DEFINE_integer('batch_size', 24, 'Ratings in a batch')
tf.app.flags.DEFINE_integer('max_steps', 60, 'Updates to make')
tf.app.flags.DEFINE_float('decay', 0.001, 'L2 penalty')

FLAGS = tf.app.flags.FLAGS
