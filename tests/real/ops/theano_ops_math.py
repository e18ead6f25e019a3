"""Theano's elementwise ops, reductions and products."""

from tests.real.agreement.table import op

TO_FLOAT = (
    "exp exp2 expm1 log log2 log10 log1p sqrt sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh "
    "arccosh arctanh deg2rad rad2deg ceil floor trunc round"
)
REDUCTIONS = "sum prod mean var std max min argmax argmin all any"
AXIS = ["None", "{axis}", "{axis}", "{axes}"]

OPS = [
    op("{a} {each} {b}", each="+ - * / // % ** < <= > >=", b="any"),
    op("{b} {each} {a}", each="+ - * / // % **", b="numpy | python"),
    op("[{a} {each} {b}, 1 {each} {a}]", each="& | ^", a="int", b="any int"),
    op("T.{each}({a}, {b})", each="and_ or_ xor bitwise_and bitwise_or bitwise_xor", a="int", b="int"),
    op("T.{each}({a}, {b})", each="add sub mul pow power mod int_div floor_div true_div arctan2", b="any"),
    op("T.{each}({a}, {b})", each="maximum minimum lt le gt ge eq neq isclose fill", b="any"),
    "T.add({a}, {b}, {c})",
    op("({a} > 0) {each} {b}", each="* +", b="any"),
    op("T.{each}({a} > 0)", each="sum mean max"),
    op("[T.{each}({a}), {a}.{each}()]", each=TO_FLOAT),
    op("T.{each}({a})", each="inv erf erfc erfcx erfinv erfcinv gamma gammaln psi j0 j1"),
    op("T.{each}({a})", each="i0 i1", only="theano-1.0"),
    op("T.{each}({a})", each="abs_ sgn sqr square neg tensor_copy"),
    op("T.{each}({a})", each="iround isnan isinf", a="float"),
    op("[T.invert({a}), T.bitwise_not({a}), ~{a}]", a="int"),
    "[-{a}, abs({a}), {a}.copy(), theano.compile.view_op({a})]",
    op("T.cast({a}, {to})", a="any", to=["{dtype}", "theano.config.floatX", "'floatX'"]),
    "{a}.astype({dtype})",
    op("T.switch({a} > 1, {b}, {c})", b="any", c="any"),
    op("[T.clip({a}, {b}, {c}), {a}.clip(0, 0.1)]", b="any", c="any"),
    op("T.{each}({a}, axis={along}, keepdims={bool})", each=REDUCTIONS, along=AXIS),
    op("{a}.{each}({along})", each=REDUCTIONS, along=AXIS),
    op("[T.ptp({a}, {axis}), {a}.ptp()]"),
    op("T.{each}({a}, dtype={dtype})", each="sum mean prod"),
    "T.max_and_argmax({a}, {axis})",
    op("{a}.norm({order}, {along})", order=[1, 2, 3], along=AXIS),
    op("[T.{each}({a}, {along}), {a}.{each}()]", each="cumsum cumprod sort argsort", along=AXIS[:2]),
    op("T.dot({a}, {b})", a="any [m,k] | [k] | [j,m,k] | []", b="any [k,n] | any [k] | [j,k,n]"),
    op("{a}.dot({b})", a="[m,k]", b="[k,n]"),
    op("T.tensordot({a}, {b}, {over})", a="[m,j,k]", b="[k,n]", over=[1, 0, "[[2], [0]]", "(2, 0)"]),
    op("T.tensordot({a}, {b})", a="[m,j,k]", b="[j,k,n]"),
    op("T.batched_dot({a}, {b})", a="[j,m,k] | [j,k]", b="[j,k,n] | [j,k]"),
    op("T.batched_tensordot({a}, {b}, {over})", a="[j,m,k]", b="[j,k,n]", over=[1, "[[2], [1]]"]),
    op("T.outer({a}, {b})", a="[m] | [m,k]", b="[n]"),
    op("T.nlinalg.matrix_dot({a}, {b}, {c})", a="[m,k]", b="[k,n]", c="[n,j]"),
    op("T.{each}({a})", each="diag nlinalg.diag", a="[m] | [m,n]"),
    op("[T.diagonal({a}), {a}.diagonal(), T.nlinalg.extract_diag({a}), T.tril({a}), T.triu({a})]", a="[m,n]"),
    op("T.nlinalg.{each}({a})", each="pinv svd qr", a="float [m,n]"),
    "T.allclose({a}, {a})",
    op("T.extra_ops.diff({a})", a="[m,n] | [m]"),
    op("[T.extra_ops.bincount({a}), T.extra_ops.bincount({a}, {b})]", a="index [m]", b="[m]"),
    op("T.fill_diagonal({a}, 1)", a="[m,n]"),
    op(
        "T.nlinalg.{each}({a} * T.eye({n}, dtype='int8'))",
        each="matrix_inverse det trace eigh",
        a="float [n,n]",
    ),
    op(
        "from theano.tensor import slinalg; slinalg.cholesky({a} * T.eye({n}, dtype='int8'))", a="float [n,n]"
    ),
    op(
        "from theano.tensor import slinalg; slinalg.{each}({a} * T.eye({n}, dtype='int8'), {b})",
        each="solve solve_lower_triangular solve_upper_triangular",
        a="float [n,n]",
        b="[n] | [n,k]",
        only="theano-1.0",
    ),
    op(
        "from theano.tensor import slinalg; m = {a} * T.eye({n}, dtype='int8'); "
        "[slinalg.Cholesky()(m), slinalg.Solve(lower=True)(m, {b})]",
        a="float [n,n]",
        b="float [n] | float [n,k]",
        only="theano-1.0",
    ),
    op("from theano.tensor import slinalg; slinalg.kron({a}, {b})", a="[m,n]", b="[j,k]"),
    op("from theano.ifelse import ifelse; ifelse({c} > 0, {a}, {b})", b="any [...]", c="[]"),
    op("from theano.ifelse import ifelse; ifelse({c} > 0, [{a}, {c}], [{a} * 2, -{c}])", c="[]"),
    "theano.printing.Print('x', attrs=[])({a})",
    "T.opt.assert_op({a}, 1)",
]
