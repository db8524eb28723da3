"""What is shown of a result, described once. `plots` draws these panels, and so does the explorer.

- marks.py is the vocabulary: a Panel holds dots, lines, areas and the like.
- evidence.py shows the regimes in the view that frames.py chooses, with the density from relief.py.
- lifespans.py and slices.py show the bifiltration.
- history.py shows the regimes in time, on the grid from calendar.py.
- composites.py shows their means, as rows.py of bars.py or of fields.py. Maps come from globe.py and coasts.py.
- names.py has what they all call regimes and columns.
- phases.py shows the place of each row on a loop.
"""
