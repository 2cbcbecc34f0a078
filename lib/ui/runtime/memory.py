"""Giving freed memory back to the system."""

import ctypes
import gc
import sys

import pyarrow as pa


def release() -> None:
    """Python, Arrow and the C library each keep what was freed for later use, until they are asked."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
