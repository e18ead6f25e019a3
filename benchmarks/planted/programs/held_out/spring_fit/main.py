# frameworks: tf-1.15
# Recover the stiffness of damped springs by differentiating through a simulator,
# then regress the stiffness from the trajectories with a two-layer perceptron.
import numpy as np
import tensorflow as tf

N_SPRINGS = 6
N_DIMS = 2
N_STEPS = 8
N_HIDDEN = 10
DT = 0.2
DAMPING = 0.1

rng = np.random.RandomState(12)
tf.set_random_seed(12)

# Reference trajectories, by semi-implicit Euler in NumPy.
true_k = rng.uniform(1.0, 2.0, size=(N_SPRINGS, 1))
start = rng.uniform(0.5, 1.0, size=(N_SPRINGS, N_DIMS))
pushes = 0.1 * rng.randn(N_STEPS, N_SPRINGS, N_DIMS)
observed = np.zeros((N_STEPS, N_SPRINGS, N_DIMS))
p, v = start, np.zeros((N_SPRINGS, N_DIMS))
for t in range(N_STEPS):
    v = v + DT * (pushes[t] - true_k * p - DAMPING * v)
    p = p + DT * v
    observed[t] = p

# The same simulator as a graph.
x0 = tf.placeholder(tf.float64, [N_SPRINGS, N_DIMS], name="x0")
force = tf.placeholder(tf.float64, [N_STEPS, N_SPRINGS, N_DIMS], name="force")
seen = tf.placeholder(tf.float64, [N_STEPS, N_SPRINGS, N_DIMS], name="seen")
k = tf.Variable(np.ones((N_SPRINGS, 1)), name="k")

force_ta = tf.TensorArray(tf.float64, size=N_STEPS)
force_ta = force_ta.unstack(force)


def running(i, pos, vel, path, energies):
    return tf.less(i, N_STEPS)


def advance(i, pos, vel, path, energies):
    vel = vel + DT * (force_ta.read(i) - k * pos - DAMPING * vel)
    pos = pos + DT * vel
    path = path.write(i, pos)
    energies = energies.write(i, 0.5 * tf.reduce_sum(vel ** 2 + k * pos ** 2, axis=1))
    return [i + 1, pos, vel, path, energies]


loop = tf.while_loop(
    running,
    advance,
    [
        0,
        x0,
        tf.zeros([N_SPRINGS, N_DIMS], tf.float64),
        tf.TensorArray(tf.float64, size=N_STEPS),
        tf.TensorArray(tf.float64, size=0, dynamic_size=True),
    ],
)
trajectory = loop[3].stack()
energy = loop[4].stack()
misfit = tf.reduce_sum(tf.squared_difference(trajectory, seen))
fit_k = tf.train.GradientDescentOptimizer(0.3).minimize(misfit, var_list=[k])

# The perceptron sees one flattened trajectory per spring.
features = tf.reshape(tf.transpose(tf.cast(seen, tf.float32), [1, 0, 2]), [N_SPRINGS, N_STEPS * N_DIMS])
stiffness = tf.placeholder(tf.float32, [None, 1], name="stiffness")
W1 = tf.Variable(tf.random_normal([N_STEPS * N_DIMS, N_HIDDEN], stddev=0.2))
b1 = tf.Variable(tf.zeros([N_HIDDEN]))
W2 = tf.Variable(tf.random_normal([N_HIDDEN, 1], stddev=0.2))
b2 = tf.Variable(tf.zeros([1]))
centred = features - tf.reduce_mean(features, axis=0)
estimate = tf.matmul(tf.tanh(tf.matmul(centred, W1) + b1), W2) + b2
mse = tf.reduce_mean(tf.square(estimate - stiffness))
fit_mlp = tf.train.GradientDescentOptimizer(0.2).minimize(mse, var_list=[W1, b1, W2, b2])

# How much of its first energy each spring still has at the end.
retained = energy[-1] / energy[0]

sess = tf.Session()
sess.run(tf.global_variables_initializer())

for step in range(60):
    sess.run(fit_k, feed_dict={x0: start, force: pushes, seen: observed})
    sess.run(fit_mlp, feed_dict={seen: observed, stiffness: true_k})

found_k = sess.run(k)
energy_curve = sess.run(energy, feed_dict={x0: start, force: pushes})
mlp_error = sess.run(mse, feed_dict={seen: observed, stiffness: true_k})
retention = sess.run(retained, feed_dict={x0: start, force: pushes})
sess.close()

print("largest stiffness error:", np.abs(found_k - true_k).max())
print("perceptron error:", mlp_error)

assert np.allclose(found_k, true_k, atol=0.05)
assert energy_curve.shape == (N_STEPS, N_SPRINGS)
assert (energy_curve > 0).all()
assert np.allclose(retention, energy_curve[-1] / energy_curve[0])
assert mlp_error < 0.02
