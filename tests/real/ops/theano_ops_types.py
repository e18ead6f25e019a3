"""Theano's variables, constants and filled tensors."""

from tests.real.agreement.table import op

KINDS = ["scalar", "vector", "matrix", "row", "col", "tensor3", "tensor4"]
PLURALS = ["scalars", "vectors", "matrices", "rows", "cols", "tensor3s", "tensor4s"]
HIGH = ["tensor5", "tensor6", "tensor7"]
SIZE = ["{n}", "{m}", "1", "{a}.shape[0]", "{a}.shape[-1] * {k}", "{a}.shape[0] + 1", "np.int32({n})"]
SIZE += ["T.constant({n})", "{a}.size", "{a}.shape[0] - {a}.shape[0] // 2", "{n} / 1", "{a}.shape[0] / 1"]
SIZE += ["T.unbroadcast({a}, 0).shape[0]", "{a}.shape[:1][0]", "T.prod({a}.shape)", "-T.constant(-{n})"]
SIZE += ["T.cast({a}.shape[0], 'int32')", "T.minimum({a}.shape[0], {n})", "T.constant(2) - 1"]
FLAGS = ["()", "(True,)", "(False, True)", "[False] * 3"]


def each_of(prefixes, kinds, arguments):
    return "[" + ", ".join(f"T.{prefix}{kind}({arguments})" for prefix in prefixes for kind in kinds) + "]"


OPS = [
    each_of(["", *"bwilfd"], KINDS, "'x'"),
    each_of(["", *"ilfd"], PLURALS, "2"),
    op(each_of(["", *"bwilfd"], HIGH, ""), only="theano-1.0"),
    op(each_of(["", *"ilfd"], [f"{kind}s" for kind in HIGH], "'x', 'y'"), only="theano-1.0"),
    op("T.matrices({names})", names=["'xyz'", "'x'", "'x', 'y'", "1"]),
    op("T.matrix('x', dtype={kind})", kind=["{dtype}", "theano.config.floatX", "'floatX'", "None"]),
    op("T.TensorType({dtype}, {flags}){each}", each=["()", ".make_variable('x')"], flags=FLAGS),
    op("T.tensor({dtype}, {flags})", flags=FLAGS),
    "{a}.type()",
    op(
        """
        with theano.change_flags(compute_test_value="off"):
            inner = T.vector()
        [inner, theano.change_flags(compute_test_value="off")(lambda: {a} + 1)()]
        """,
        only="theano-1.0",
    ),
    op("theano._asarray({a}, dtype={dtype})", a="numpy | python"),
    "t = {a}.type; [t.dtype, t.ndim, t.broadcastable, {a}.dtype, {a}.ndim, {a}.broadcastable]",
    "x = T.vector('x'); y = x + 1; y.name = 'y'; [x.name, y.name]",
    op("theano.shared({a})", a="numpy | python []"),
    op("w = theano.shared({a}); w.name = 'w'; w.get_value(borrow=True)", a="numpy"),
    op("w = theano.shared({a}); w.set_value({b}); w + 1", a="numpy float32 [m,n]", b="numpy float32 [k,n]"),
    op("T.{each}({a})", each="constant as_tensor_variable", a="numpy | python"),
    op("T.constant({a}, dtype={dtype})", a="numpy | python"),
    op("T.{each}({a}, ndim=3)", each="constant as_tensor_variable", a="numpy | python"),
    op("T.as_tensor_variable([{a}, {b}])", b="any [...]"),
    "T.as_tensor_variable([{a}])",
    op("T.constant({number})", number=[127, 128, -128, -129, 40000, 2**31, 0.1, 0.5, 1e-8, 1e300, "np.pi"]),
    "[{a}.shape, T.shape({a}), {a}.size]",
    op("T.{each}(({one}, {two}))", each="zeros ones", a="[m,n]", one=SIZE, two=SIZE),
    op("T.zeros({one}, dtype={dtype})", a="[m,n]", one=SIZE),
    op(
        "T.zeros({to})", a="[m,n,k]", to=["{a}.shape", "{a}.shape[1:]", "{a}.shape * 2", "np.array([1, {n}])"]
    ),
    op(
        "{a}.reshape(T.{each}, ndim=3)",
        a="[m,n]",
        each=["concatenate([{a}.shape, [1]])", "stack([{a}.shape[0], 1, -1])"],
    ),
    op("T.alloc({b}, {one}, {two})", a="[m,n]", b="any [] | any [n]", one=SIZE, two=SIZE),
    op("T.{each}({a})", each="zeros_like ones_like"),
    op("{a}.zeros_like(dtype={dtype})"),
    op("{a}.ones_like()", only="theano-1.0"),
    op(
        "T.arange({bounds})",
        a="[m,n]",
        bounds=[*SIZE[:10], "1, {n}", "{n}, -1, -2", "0.5, 3", "3, dtype={dtype}"],
    ),
    op("T.{each}({sizes})", each="eye tri", sizes=["{n}", "{n}, {m}", "{n}, dtype={dtype}"]),
    op("T.identity_like({a})", a="[m,n]"),
    op("T.extra_ops.to_one_hot({a}, {k})", a="index [n]"),
]
