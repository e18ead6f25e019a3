"""All that a rule may import: `@rule`, the events, findings, edit builders and questions about syntax."""

from scanlint.api.edits import *
from scanlint.api.findings import *
from scanlint.api.names import *
from scanlint.api.program import *
from scanlint.api.rule import *
from scanlint.api.syntax import *
from scanlint.diagnostics import Safety as Safety
from scanlint.diagnostics import Severity as Severity
from scanlint.events.base import *
from scanlint.events.common import *
from scanlint.events.history import *
from scanlint.events.misuse import *
from scanlint.events.tf_graph import *
from scanlint.events.tf_loops import *
from scanlint.events.tf_ops import *
from scanlint.events.theano import *
from scanlint.events.theano_ops import *
from scanlint.frameworks.versions import TF_0_12 as TF_0_12
from scanlint.frameworks.versions import TF_1_15 as TF_1_15
from scanlint.frameworks.versions import THEANO_0_8 as THEANO_0_8
from scanlint.frameworks.versions import THEANO_1_0 as THEANO_1_0
from scanlint.frameworks.versions import early as early
from scanlint.source import nodes as nodes
from scanlint.source.site import Site as Site
from scanlint.tensors import *
from scanlint.tensors.graph import reach as reach
from scanlint.values import *
