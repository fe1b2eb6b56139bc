"""Open the explorer in a browser."""

import argparse

from bli_app.server.launch import serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help="default: 8501, or the next free one")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="H",
        help="the address to listen on; 0.0.0.0 serves a network (default: this machine only)",
    )
    parser.add_argument(
        "--shared",
        action="store_true",
        help="treat every browser as a visitor, as is needed behind a reverse proxy or a tunnel",
    )
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME[:PORT]",
        help="another name in visitors' address bars, such as a proxy's. It implies --shared, "
        "and can be repeated",
    )


def run(arguments: argparse.Namespace) -> int:
    serve(arguments.host, arguments.port, arguments.shared, arguments.allow_host)
    return 0
