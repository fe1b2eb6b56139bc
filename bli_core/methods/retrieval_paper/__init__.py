"""The baselines of Ding, Cao and Zhao (AAAI 2024)."""
