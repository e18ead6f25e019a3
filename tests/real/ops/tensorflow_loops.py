from tests.real.agreement.table import op

NEW, OLD = "tf-1.15", "tf-0.12"
TRUE = "tf.placeholder_with_default(True, [])"
FILLED = "x = {a}; array = tf.TensorArray(x.dtype.base_dtype, size=2, infer_shape={bool}).write(0, x).write(1, x); "

OPS = [
    op("tf.scan(lambda s, x: s + x, {a})", a="float[n,m] | float[n]"),
    op("tf.scan(lambda s, x: s + x, {a}, {b}, infer_shape={bool})", a="float[n,m]", b="float[m]"),
    op("tf.scan(lambda s, x: (s[0] + x[0], x[1]), ({a}, {b}))", a="float[n,m]", b="int[n]"),
    op("tf.{each}(lambda s, x: s * x, {a}, {b})", each="foldl foldr", a="float[n,m]", b="float[m]"),
    op("tf.map_fn(lambda x: tf.expand_dims(x, 0), {a})", a="[n,m] | [n]"),
    op("tf.map_fn(lambda x: (x, tf.size(x)), {a}, (tf.float32, tf.int32))", a="float32[n,m]"),
    op("tf.while_loop(lambda i, x: i < 2, lambda i, x: (i + 1, x * x), [0, {a}])", a="float"),
    op("tf.while_loop(lambda i: i < 2, lambda i: i + 1, [{a}])", a="int[]"),
    op(
        "tf.while_loop(lambda i, x: i < 2, lambda i, x: (i + 1, tf.tile(x, [2, 1])), [0, {a}], "
        "[tf.TensorShape([]), tf.TensorShape([None, None])])",
        a="float[n,m]",
    ),
    op(
        f"x = {{a}} + 0; y = {{b}} + 0; tf.cond({TRUE}, lambda: x, lambda: y)", a="float[n,m]", b="float[k,m]"
    ),
    op(f"x = {{a}} + 0; tf.case([({TRUE}, lambda: x)], lambda: -x)", a="float"),
    op(FILLED + "array.{each}", each=["read(1)", "gather([1])", "size()"], a="constant float[n,m]"),
    op(FILLED + "array.concat()", a="constant float[n,m]"),
    op(FILLED + "array.{each}", each=["stack()", "identity().read(0)"], a="constant float[n]", only=NEW),
    op(FILLED + "array.pack()", a="constant float[n]", only=OLD),
    op(FILLED + "tf.zeros([2], array.dtype) + 0 * tf.to_float(tf.size(array.flow))", a="constant float32[n]"),
    op("tf.TensorArray(tf.float32, {n}).unstack({a}).stack()", a="float32[n,m]", only=NEW),
    op("tf.TensorArray(tf.float32, {n}).unpack({a}).read(0)", a="float32[n,m]", only=OLD),
    op("tf.TensorArray(tf.float32, 2).scatter([1, 0], {a}).read(0)", a="float32[2,m]"),
    op("tf.TensorArray(tf.float32, 2).split({a}, [1, 1]).read(0)", a="float32[2,m]"),
]
