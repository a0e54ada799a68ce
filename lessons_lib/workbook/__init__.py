"""The learner's own copy of the book, and how a new edition reaches it."""

from .folder import MANIFEST, enclosing_workbook, own_kernel_first
from .update import Changes, copy_book

__all__ = ["MANIFEST", "Changes", "copy_book", "enclosing_workbook", "own_kernel_first"]
