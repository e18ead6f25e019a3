"""Which names of a framework are its tensor API: the calls that `--statistics` measures scanlint against."""

# By package, the names under which nothing builds or runs a graph of tensors. They are left out of the
# measure whether or not they have a model. The modules that define the public ops are not left out.
OTHER_APIS = {
    "tensorflow": {
        "TensorFlow 2": "compat.v2",
        "programs and files": """app flags gfile io.gfile logging python_io test keras.utils keras.datasets
            compat.as_bytes compat.as_str compat.as_str_any compat.as_text contrib.tensorboard""",
        "input pipelines and estimators": "data contrib.data estimator contrib.learn contrib.tpu",
        "protocol buffers": """core ConfigProto GPUOptions GraphOptions OptimizerOptions RunMetadata RunOptions
            Summary summary.Summary train.BytesList train.ClusterSpec train.Example train.Feature
            train.Features train.FloatList train.Int64List""",
        "checkpoint files": """train.checkpoint_exists train.get_checkpoint_state train.latest_checkpoint
            train.list_variables train.load_checkpoint train.NewCheckpointReader""",
        "internals": "python.autograph python.eager python.platform python.util",
    },
    "theano": {
        "settings and tools": "compat config configdefaults configparser d3viz misc printing pprint theano_logger",
        "writing ops and optimizations": """gof scalar Apply FunctionGraph Op Variable tensor.opt tensor.scal
            tensor.elemwise_cgen gradient.DisconnectedType gradient.grad_not_implemented gradient.grad_undefined
            scan_module.scan_utils scan_module.scan_op scan_module.scan_opt""",
        "compilation modes": """Mode compile.Mode compile.mode compile.get_mode compile.get_default_mode
            compile.optdb compile.debugmode""",
        "back ends": """gpuarray sandbox.cuda sandbox.gpuarray tensor.blas tensor.blas_c tensor.blas_headers
            tensor.blas_scipy""",
    },
}
_PREFIXES = tuple(
    f"{package}.{name}."
    for package, groups in OTHER_APIS.items()
    for names in groups.values()
    for name in names.split()
)


def is_tensor_api(name: str) -> bool:
    """Whether a canonical name is public, outside the framework's own tests, and under none of `OTHER_APIS`."""
    parts = name.split(".")
    is_private = any(part.startswith("_") and not part.endswith("__") for part in parts)
    return not (is_private or "tests" in parts or f"{name}.".startswith(_PREFIXES))
