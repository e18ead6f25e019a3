"""Spells an operand of a given form, dtype and shape as source text."""


def python_value(random, dtype, shape):
    if shape:
        return f"[{', '.join([python_value(random, dtype, shape[1:])] * shape[0])}]"
    if dtype == "bool":
        return "True"
    return random.choice(["0.5", "0.1", "2.0"] if dtype.startswith("float") else ["1", "1", "2", "300"])


def numpy_value(dtype, shape, fill):
    return f"np.{fill}({tuple(shape)}, dtype='{dtype}')"


def theano_tensor(random, form, dtype, shape, fill):
    array = numpy_value(dtype, shape, fill)
    flags = tuple(size == 1 and random.random() < 0.7 for size in shape)
    if form == "input":
        return f"T.TensorType('{dtype}', {flags})()"
    if form == "variable":
        return random.choice([f"theano.shared({array})", f"theano.shared({array}, broadcastable={flags})"])
    return random.choice([f"T.as_tensor_variable({array})", f"T.{fill}({tuple(shape)}, dtype='{dtype}')"])


def tensorflow_tensor(random, form, dtype, shape, fill):
    array = numpy_value(dtype, shape, fill)
    if form == "input":
        declared = [None if random.random() < 0.35 else size for size in shape]
        return f"tf.placeholder(tf.{dtype}, {None if random.random() < 0.1 else declared})"
    if form == "variable":
        return f"tf.Variable({array})"
    return random.choice([f"tf.constant({array})", f"tf.{fill}({list(shape)}, tf.{dtype})"])


def spell(random, library, form, dtype, shape, fill):
    """`fill` is `ones` or `zeros`; `form` is python, numpy, input, variable or constant."""
    if form == "python":
        return "0" if fill == "zeros" and not shape else python_value(random, dtype, shape)
    if form == "numpy" or library == "numpy":
        return numpy_value(dtype, shape, fill)
    return (theano_tensor if library == "theano" else tensorflow_tensor)(random, form, dtype, shape, fill)
