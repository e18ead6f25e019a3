"""Other names for standard modules, and the libraries whose calls change nothing that is tracked."""

from scanlint.values.models import alias, harmless

harmless(
    "enum",
    "numbers",
    *[
        "builtins",
        "os",
        "sys",
        "time",
        "datetime",
        "math",
        "re",
        "string",
        "logging",
        "warnings",
        "json",
        "yaml",
        "pickle",
        "marshal",
        "gzip",
        "bz2",
        "zipfile",
        "tarfile",
        "codecs",
        "io",
        "csv",
        "glob",
        "shutil",
        "tempfile",
        "pathlib",
        "subprocess",
        "urllib",
        "urllib2",
        "requests",
        "hashlib",
        "struct",
        "timeit",
        "textwrap",
        "pprint",
        "traceback",
        "inspect",
        "locale",
        "platform",
        "socket",
        "uuid",
        "gc",
        "random",
        "itertools",
        "operator",
        "collections",
        "scipy",
        "sklearn",
        "pandas",
        "matplotlib",
        "pylab",
        "seaborn",
        "PIL",
        "cv2",
        "skimage",
        "h5py",
        "tables",
        "nltk",
        "tqdm",
        "six",
    ],
)

alias("builtins", "__builtin__", "six.moves", "future.builtins", "past.builtins")
alias("builtins.range", "builtins.xrange")
alias("builtins.zip", "itertools.izip")
alias("builtins.map", "itertools.imap")
alias("builtins.filter", "itertools.ifilter")
alias("builtins.reduce", "functools.reduce")
alias("builtins.exit", "builtins.quit", "sys.exit", "os._exit")
alias("builtins.str", "six.string_types", "six.text_type", "builtins.basestring", "builtins.unicode")
alias("builtins.int", "six.integer_types")
alias("builtins.set", "builtins.frozenset")
alias("collections", "collections.abc")
alias("pickle", "cPickle", "_pickle", "builtins.cPickle")
alias("urllib", "builtins.urllib")
