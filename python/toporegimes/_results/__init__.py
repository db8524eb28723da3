"""The results, and what is computed from them."""
