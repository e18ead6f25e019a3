import collections

import tensorflow as tf

TraceState = collections.namedtuple("TraceState", ("hidden", "trace"))


class TraceCell(tf.nn.rnn_cell.RNNCell):
    """A gated unit that also keeps a slowly decaying trace of its inputs."""

    def __init__(self, num_units, input_size, decay=0.5):
        super(TraceCell, self).__init__()
        self._num_units = num_units
        self._input_size = input_size
        self._decay = decay

    @property
    def state_size(self):
        return TraceState(self._num_units, self._input_size)

    @property
    def output_size(self):
        return self._num_units

    def __call__(self, inputs, state, scope=None):
        with tf.variable_scope(scope or "trace_cell"):
            width = 2 * self._input_size + self._num_units
            kernel = tf.get_variable("kernel", [width, 2 * self._num_units], dtype=tf.float32)
            bias = tf.get_variable("bias", [2 * self._num_units], initializer=tf.zeros_initializer())
            joined = tf.concat([inputs, state.trace, state.hidden], 1)
            gate, candidate = tf.split(tf.matmul(joined, kernel) + bias, 2, 1)
            gate = tf.sigmoid(gate)
            hidden = gate * state.hidden + (1.0 - gate) * tf.tanh(candidate)
            trace = self._decay * state.trace + inputs
        return hidden, TraceState(hidden, trace)
