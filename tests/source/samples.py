"""Programs that use every form of each Python, seeded ways to spoil them, and files to hold them."""

import json
import re

PYTHON3 = '''\
"""A docstring."""
import os.path as p, sys
from . import (a, b as c,)
from ..d.e import *
@decorate(1)
@f . g
class A(B, metaclass=M):
    'doc'
    def method(self, a, /, b=(1), *rest: int, c: "T" = -2.5e-3, **more) -> None:
        global total
        total += (a + b) * c ** -d // 0x1F @ m  # a comment with "quotes" and (
        i = in_ if i is not n else not i in s
        del a[0], b.c
        return (yield), (yield from z),
async def run(é, ñ=1_000):
    async with a as (b, c), d:
        async for i in [await x for x in y if x if z for w, in x]:
            assert i < 1 <= j, "message"
    def inner():
        nonlocal é
        raise E(*args, k=1, **kw) from None
while (n := next(it)):
    if a: break
    elif b: continue
    else: pass; x = y = 1j
else:
    z: int = {1: 2, **d}, {1, *s}, {k: v for k, v in d}, {k for k in d}, (), (1,), ...
try:
    x[1:2, ::3, :, (a):(b), None][0,] = f(v for v in w), (v for v in w)
except (A, B) as error:
    s = 'a' "b\\n\\x41" r'\\d' \\
        """c
        d#"""
except:
    print(f"{a!r:>{w}} {{b}} {c[1]}" "d", b"e".join(t).f.g, 1.e3, .5, 1 .real, sep="")
finally:
    k = lambda a, *b, c=lambda: 0: a or b and ~c
'''

PYTHON2 = """\
print
print "a", b,
print >>sys.stderr, `x`, `f(`y`) + 1`
if a <> 0755: print -1L, 0xFFl; exec code in names, others
def f(a, (b, (c, d))=(1, (2, 3)), *e):
\ttry:
\t\traise Error, "message", trace
        except (A, B), error:
\t\tprint [x for x in 1, 2 if x], ur"\\d"
\texcept C, self.error:
\t\treturn lambda (g, h), i: g
True, False = 1, 0
async = nonlocal = await = f(async=1).None
"""

NOISE = [*"()[]{}'\"`\\#,:;.=*-%!?@ \t\f\r\n\0é€0Lfx", '"""', "f'{", "\r\n", "    ", "1e", "..."]
NOISE += [f" {word} " for word in ("print", "exec", "raise", "except", "for", "in", "if", "lambda", "match")]


def spoil(text, random):
    """A few of its lines, or all, with some tokens dropped, doubled, swapped or added."""
    if random.random() < 0.7:
        lines = text.splitlines(keepends=True)
        start = random.randrange(len(lines))
        text = "".join(lines[start : start + random.randint(1, 2)]).lstrip() or "x"
    tokens = re.findall(r"\w+|\W", text)
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(tokens))
        tokens[at] = random.choice(
            [
                "",
                tokens[at] * 2,
                random.choice(tokens),
                random.choice(NOISE),
                tokens[at] + random.choice(NOISE),
            ]
        )
    return "".join(tokens)


def notebook(*sources, version=4):
    """A notebook as Jupyter saves it. `None` stands for a cell of prose."""
    key = "source" if version == 4 else "input"
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": ['Some "prose": é']}
        if source is None
        else {"cell_type": "code", "metadata": {}, "outputs": [], key: source.splitlines(keepends=True)}
        for source in sources
    ]
    document = {"cells": cells} if version == 4 else {"worksheets": [{"cells": cells}]}
    document |= {"metadata": {"language_info": {"name": "python"}}, "nbformat": version, "nbformat_minor": 0}
    return json.dumps(document, indent=1, ensure_ascii=version == 3).encode() + b"\n"


def make_files(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
