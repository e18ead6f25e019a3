import numpy as np


class BatchReader(object):
    """Cuts a periodic token stream into (inputs, targets) windows."""

    def __init__(self, vocab_size, batch_size, num_steps):
        self.vocab_size = vocab_size
        self.batch_size = batch_size
        self.num_steps = num_steps
        self.rng = np.random.RandomState(0)

    def next_batch(self):
        starts = self.rng.randint(0, self.vocab_size, size=(self.batch_size, 1))
        stream = (starts + np.arange(self.num_steps + 1)) % self.vocab_size
        return stream[:, :-1].astype(np.int32), stream[:, 1:].astype(np.int32)
