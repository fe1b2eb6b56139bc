"""Small experiments on bundled vectors, one for each chapter of the guided tour."""
