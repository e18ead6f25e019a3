# frameworks: theano-1.0
"""A reader that takes several attentive glimpses at an encoded sequence."""
import numpy as np
import theano
import theano.tensor as tt

import nn

theano.config.floatX = "float32"
theano.config.optimizer = "fast_compile"


class Config:
    n_features = 3
    n_hidden = 6
    n_query = 4
    n_classes = 2
    n_hops = 2
    batch_size = 8
    length = 5


class Reader:
    def __init__(self, config):
        self.config = config
        self.encoder = nn.GRU(config.n_features, config.n_hidden)
        self.attend = nn.Attention(config.n_hidden, config.n_query)
        self.revise = nn.Dense(config.n_hidden, config.n_query, tt.tanh)
        self.answer = nn.Dense(config.n_query, config.n_classes, tt.nnet.softmax)
        self.params = []
        for block in (self.encoder, self.attend, self.revise, self.answer):
            self.params += block.params

    def hop(self, query, memory):
        context, alpha = self.attend(memory, query)
        return query + self.revise(context), alpha

    def compile(self, rate=0.5):
        story = tt.ftensor3("story")
        label = tt.ivector("label")
        memory = self.encoder(story.dimshuffle(1, 0, 2), self.config.batch_size)
        first = tt.zeros((self.config.batch_size, self.config.n_query))
        (queries, alphas), _ = theano.scan(
            self.hop, outputs_info=[first, None], non_sequences=[memory], n_steps=self.config.n_hops
        )
        probs = self.answer(queries[-1])
        loss = tt.nnet.categorical_crossentropy(probs, label).mean()
        updates = [(p, p - rate * g) for p, g in zip(self.params, tt.grad(loss, self.params))]
        self.fit = theano.function([story, label], loss, updates=updates)
        self.inspect = theano.function([story], [probs, alphas])


def main():
    config = Config()
    rng = np.random.RandomState(0)
    stories = rng.randn(config.batch_size, config.length, config.n_features).astype(np.float32)
    labels = (stories[:, :, 0].sum(axis=1) > 0).astype(np.int32)

    reader = Reader(config)
    reader.compile()
    losses = [float(reader.fit(stories, labels)) for _ in range(10)]
    probs, alphas = reader.inspect(stories)
    print("loss {:.3f} -> {:.3f}".format(losses[0], losses[-1]))
    assert losses[-1] < 0.9 * losses[0]
    assert alphas.shape == (config.n_hops, config.length, config.batch_size)
    assert np.allclose(alphas.sum(1), 1, atol=1e-4)


if __name__ == "__main__":
    main()
