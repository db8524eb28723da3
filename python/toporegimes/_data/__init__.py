"""The one input path: rows and their times, columns and their grid, the projection and EOFs."""
