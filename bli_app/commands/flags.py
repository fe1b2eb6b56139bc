"""Flags that several commands share."""

import argparse


def add_languages(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--source", required=True, metavar="S", help="a bundled code, such as en, or a vector file"
    )
    parser.add_argument("--target", required=True, metavar="T", help="the same, to translate into")
    parser.add_argument(
        "--dictionary", metavar="FILE", help="word pairs (default: the bundled ones)"
    )


def seed_count(text: str) -> int | str:
    if text == "all":
        return text
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"give a number from 0, or all, not {text}")
    return int(text)
