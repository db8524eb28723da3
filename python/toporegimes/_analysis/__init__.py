"""The functions that turn data into results."""
