"""Graph matching by Frank-Wolfe: FAQ, SGM and GOAT."""
