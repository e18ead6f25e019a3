"""Other names for standard modules, and the calls that change nothing that is tracked."""

from scanlint.values.models import alias, harmless

STANDARD = """builtins os sys time datetime math numbers enum re string logging warnings json pickle marshal gzip bz2
    zipfile tarfile codecs io csv glob shutil tempfile pathlib subprocess urllib urllib2 hashlib struct timeit
    textwrap pprint traceback inspect locale platform socket uuid gc random itertools operator collections"""
THIRD_PARTY = (
    "six yaml requests scipy sklearn pandas matplotlib pylab seaborn PIL cv2 skimage h5py tables nltk tqdm"
)

# Methods of strings, containers, files and arrays. On an unknown object they run no code that matters.
STORING_METHODS = frozenset({"append", "extend", "insert", "setdefault"})
_READING = """strip lstrip rstrip split splitlines format join lower upper replace startswith endswith encode decode
    items keys values iteritems copy index count sort pop readline readlines flush reshape astype mean sum std
    min max argmax argmin tolist flatten ravel transpose squeeze toarray todense"""
DATA_METHODS = STORING_METHODS.union(_READING.split())
# What is read of an unknown object to learn its rank, directly or as a length.
RANK_ATTRIBUTES = frozenset({"ndim", "ndims"})
SHAPE_ATTRIBUTES = frozenset({"shape", "get_shape"})

harmless(*STANDARD.split(), *THIRD_PARTY.split())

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
