"""CKY over binary trees: one interface, three back ends."""

from .backends import BACKENDS
from .interface import Chart
from .nodes import PRUNED, Nodes

__all__ = ["BACKENDS", "PRUNED", "Chart", "Nodes"]
