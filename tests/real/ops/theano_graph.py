"""Theano's loops, gradients, random streams and compiled functions."""

from tests.real.agreement.table import op

SHARED = "from theano.tensor.shared_randomstreams import RandomStreams; stream = RandomStreams(1); "
MRG = "from theano.sandbox.rng_mrg import MRG_RandomStreams; stream = MRG_RandomStreams(1); "
SIZES = ["({m}, {n})", "(1, {n})", "{a}.shape", "({a}.shape[0], 1)"]
MATRIX = "float[m,n]"
WIDE = "input float64[m,n] | variable float64[m,n]"
VECTOR = "input float64[n] | variable float64[n]"

OPS = [
    op("theano.{each}(lambda row: row * 2, {a})[0]", each="scan map", a="[m,n] | [m]"),
    op("theano.scan(lambda row: [row.sum(), row.dimshuffle('x', 0)], {a}, go_backwards={bool})[0]", a=MATRIX),
    op(
        "theano.scan(lambda p, q: p + q, dict(input={a}, taps={taps}))[0]",
        a="[5,n]",
        taps=["[-1, 0]", "[-1, 1]", "[1, 2]"],
    ),
    op("theano.scan(lambda p, q: p + q, [{a}, {b}])[0]", a="[m]", b="[k]"),
    op("theano.scan(lambda state: state, outputs_info={a}, n_steps={k})[0]", a="[m,n] | []"),
    op("theano.scan(lambda p, q: q, outputs_info=dict(initial={a}, taps=[-2, -1]), n_steps=3)[0]", a="[2,n]"),
    op(
        "theano.scan(lambda s: (s * 2, theano.scan_module.until(s.sum() > 0)), None, {a}, n_steps=3)[0]",
        a=WIDE,
    ),
    op("theano.scan(lambda row: row, {a}, return_list=True)[0]", a=MATRIX, only="theano-1.0"),
    op(
        "theano.{each}(lambda row, s: s + row, {a}, T.zeros_like({a}[0]))[0]",
        each="reduce foldl foldr",
        a=WIDE,
    ),
    op("theano.clone({a} * 2, dict([({a}, {a} + {a})]))", a=WIDE),
    op(
        "theano.grad((({a} * {b}) ** 2).sum(), {a})",
        a="input float[m,n] | variable float[m,n]",
        b="float[m,n] | float[n]",
    ),
    op(
        "theano.grad(({a} * {b}).sum(), {a})",
        a="input float[m,n] | variable float[m,n]",
        b="float[m,n] | float[n]",
    ),
    op("T.grad(T.dot({b}, {a}).sum(), [{a}])", a="input float[k,n]", b="float[m,k]"),
    op("T.grad((T.tanh({a}) * {b}).mean(), {a})", a="input float[n]", b="float[m,n]"),
    op("theano.gradient.jacobian({a} ** 2, {a})", a=VECTOR),
    op("theano.gradient.hessian(({a} ** 3).sum(), {a})", a=VECTOR),
    op("T.{each}({a} * 2, {a}, {a} + 1)", each="Rop Lop", a=WIDE),
    op("theano.gradient.{each}({a})", each="disconnected_grad zero_grad consider_constant"),
    "theano.gradient.grad_clip({a}, -1, 1)",
    op("theano.gradient.grad_scale({a}, 2)", only="theano-1.0"),
    op(
        SHARED + "stream.{each}({size})", each="uniform normal binomial random_integers", size=SIZES, a=MATRIX
    ),
    op(SHARED + "stream.seed(2); stream.normal(avg={a})", a=MATRIX),
    op(SHARED + "stream.uniform({size}, 0, 2, dtype='float32')", size=SIZES, a=MATRIX),
    op(SHARED + "stream.poisson({size}, 2.0)", size=SIZES, a=MATRIX),
    op(SHARED + "stream.permutation({size}, 4)", size=["None", "({m},)"]),
    op(SHARED + "stream.choice(({m},), 4)"),
    op(SHARED + "stream.shuffle_row_elements({a})", a=MATRIX),
    op(SHARED + "stream.multinomial(pvals=T.nnet.softmax({a}) / 2)", a=MATRIX),
    op(MRG + "stream.{each}({size})", each="uniform normal binomial", size=SIZES, a=MATRIX),
    op(MRG + "stream.seed(2); stream.binomial({a}.shape, p={a}, dtype='float32')", a=MATRIX),
    op(MRG + "stream.multinomial(pvals=T.nnet.softmax({a}))", a=MATRIX),
    op("v = T.dmatrix(); theano.function([v], [v.T, v.sum(0)])(np.ones(({m}, {n})))"),
    op("v = T.dvector(); T.outer(v, v).eval(dict([(v, np.ones({n}))]))"),
    op(
        "v = T.dvector(); theano.function([theano.{each}(v)], theano.Out(v[1:]))(np.ones({n}))",
        each="In Param",
    ),
    op(
        "v = T.dvector(); f = theano.function([v], v, updates=theano.OrderedUpdates()); "
        "f.trust_input = True; f(np.ones({n}))"
    ),
]
