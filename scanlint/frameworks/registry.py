"""Loads a framework's models when a script first imports it. Every module in its folder is picked up."""

from __future__ import annotations

from functools import cache, partial

from scanlint.values.models import LIBRARY, Model, import_all

FRAMEWORKS = ("theano", "tensorflow")
PACKAGES = ("numpy", *FRAMEWORKS)


@cache
def load(name: str) -> None:
    # Running a graph gives arrays, whether or not the script imports NumPy.
    if name != "numpy":
        load("numpy")
    import_all(f"{__package__}.{name}")


def all_models() -> dict[str, Model]:
    for name in PACKAGES:
        load(name)
    return {name: model for name, model in LIBRARY.models.items() if name.partition(".")[0] in PACKAGES}


LIBRARY.stateful.update(FRAMEWORKS)
LIBRARY.loaders.update({name: partial(load, name) for name in PACKAGES})
# TensorFlow's flags and `app.run` are this package's.
LIBRARY.loaders["absl"] = LIBRARY.loaders["tensorflow"]
