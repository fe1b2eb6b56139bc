"""Open the explorer in a browser."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help="default: 8501, or the next free one")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="H",
        help="the address to listen on; 0.0.0.0 serves a network (default: this machine only)",
    )


def run(arguments: argparse.Namespace) -> int:
    from bli_app.server.launch import serve

    serve(arguments.host, arguments.port)
    return 0
