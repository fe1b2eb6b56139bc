"""List the methods and their options."""

import argparse

from bli_core.methods.registry import METHODS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> int:
    for method in METHODS.values():
        print(f"{method.name}: {method.description} ({method.paper})")
        for option in method.options:
            values = "|".join(option.choices) or "X"
            flag = option.name.replace("_", "-")
            print(f"    --{flag} {values}: {option.help} (default: {option.default})")
    return 0
