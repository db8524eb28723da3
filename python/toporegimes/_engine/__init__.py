"""The Go library, and the only user of ctypes. `calls` has one typed function for each tr_ call."""
