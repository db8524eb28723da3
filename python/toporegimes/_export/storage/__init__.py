"""Results as plain NetCDF. docs/files.md describes the format."""
