"""Text tables, as people really save them.

`grid` cuts the lines into cells, with `aligned` for fixed widths, `header` for the names and `cells` for the
numbers. `months` unfolds a year by twelve months. `roles` then says what each column is, and `reader` joins the steps.
"""

from .reader import TextOptions, read_text

__all__ = ["TextOptions", "read_text"]
