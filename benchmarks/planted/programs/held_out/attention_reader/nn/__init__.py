from .blocks import Attention, Dense, GRU
