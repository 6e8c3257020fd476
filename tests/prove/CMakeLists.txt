# Tests that need a solver.
