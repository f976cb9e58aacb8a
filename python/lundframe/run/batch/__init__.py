"""Jobs that run from an archive, on a batch system or on the grid, and the joining of their outputs."""
