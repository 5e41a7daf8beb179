"""`mlner predict`."""

import argparse
import json
import sys

import mlner


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--text", action="append")
    parser.add_argument("--model", default="auto")


def run(arguments: argparse.Namespace) -> int:
    posts = arguments.text or (line.rstrip("\r\n") for line in sys.stdin)
    for post in mlner.predict(posts, model=arguments.model):
        print(post.highlighted() if sys.stdout.isatty() else json.dumps(post.to_dict(), ensure_ascii=False))
    return 0
