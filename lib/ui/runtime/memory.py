"""Giving freed memory back to the system."""

import ctypes
import gc
import sys

import pyarrow as pa

MMAP_THRESHOLD, ARENA_MAX = -3, -8  # The numbers of those options in glibc.


def release_large_blocks_at_once() -> None:
    """By default glibc keeps freed blocks of up to 32 MB, for each thread. The server has a thread for each run."""
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(MMAP_THRESHOLD, 2**20)
        set_option(ARENA_MAX, 2)


def release() -> None:
    """Python, Arrow and the C library each keep what was freed for later use, until they are asked."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
