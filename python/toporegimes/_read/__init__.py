"""Files to a DataArray."""
