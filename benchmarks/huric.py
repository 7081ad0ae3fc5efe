"""Measure which of HuRIC's commands are read as an order to go: those whose first step goes to a named place should."""

import argparse
import json
from pathlib import Path

from ground3d.language.parser import parse
from ground3d.language.tokenizer import Vocabulary


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", type=Path, help="huric_tune.json")
    parser.add_argument("--errors", action="store_true", help="List the commands that are misread.")
    options = parser.parse_args()
    vocabulary, orders, others = Vocabulary(), {}, {}
    for row, item in enumerate(json.loads(options.commands.read_bytes())):
        first = item["steps"][0]
        is_order = first["action"] == "go" and first["object"] is not None
        goes = parse(item["command"], vocabulary).intent == "go"
        (orders if is_order else others)[row] = goes
        if options.errors and goes != is_order:
            print(f"{row}: {item['command']}")
    print(f"Read as 'go': {sum(orders.values())} of {len(orders)} orders to go to a named place (goal: 95 %),")
    print(f"and {sum(others.values())} of the {len(others)} other commands (goal: none).")


if __name__ == "__main__":
    main()
