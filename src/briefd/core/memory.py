"""Keeping a long-lived process small. These are calls of glibc; other systems' allocators need neither."""

import gc
import sys

_M_ARENA_MAX = -8


def use_one_heap() -> None:
    """Or each thread gets its own, which no other can reuse. Python's threads take turns anyway."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def give_back_memory() -> None:
    """Or what was freed in the middle of the heap is kept."""
    gc.collect()
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux":
        import ctypes

        if function := getattr(ctypes.CDLL(None), name, None):
            function(*arguments)
