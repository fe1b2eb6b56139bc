"""The systems of Marchisio et al. (EMNLP 2022)."""
