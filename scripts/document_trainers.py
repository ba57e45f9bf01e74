"""Rewrites the tables of options in docs/trainers.md from the trainers' own declarations.

Run it as `./dev exec python scripts/document_trainers.py`. A table stands between the lines
`<!-- options: ID... -->` and `<!-- end -->`; the trainers of one table share their options.
"""

import json
import re
import subprocess
from pathlib import Path
from typing import Any

PAGE = Path(__file__).resolve().parents[1] / "docs" / "trainers.md"
BLOCK = re.compile(r"<!-- options: (.*?) -->\n.*?<!-- end -->", re.DOTALL)


def table_of(trainer: dict[str, Any]) -> str:
    if not trainer["options"]:
        return "No options.\n"
    lines = ["| option | default | takes | meaning |", "| --- | --- | --- | --- |"]
    for option in trainer["options"]:
        default = json.dumps(option["default"])
        meaning = option["help"].replace("|", r"\|")
        lines.append(f"| `{option['name']}` | `{default}` | {option['takes']} | {meaning} |")
    return "\n".join(lines) + "\n"


def with_current_options(page: str, listing: str) -> str:
    """`listing` is the output of `altgrad trainers --json`."""
    trainers = {trainer["id"]: trainer for trainer in json.loads(listing)["trainers"]}

    def block(match: re.Match[str]) -> str:
        tables = {table_of(trainers.pop(name)) for name in match[1].split()}
        if len(tables) > 1:
            raise ValueError(f"these trainers don't share their options: {match[1]}")
        return f"<!-- options: {match[1]} -->\n{tables.pop()}<!-- end -->"

    current = BLOCK.sub(block, page)
    if trainers:
        raise ValueError(f"{PAGE.name} has no table for {', '.join(trainers)}")
    return current


if __name__ == "__main__":
    listed = subprocess.check_output(["altgrad", "trainers", "--json"], text=True)
    PAGE.write_text(with_current_options(PAGE.read_text(), listed))
