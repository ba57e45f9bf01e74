"""Gathers the licences of the conda packages whose code altgrad's packages hold.

The conda recipe runs it as: licences.py ENVIRONMENT INSTALLATION
"""

import json
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

HEADERS_ONLY = [
    "armadillo",
    "cli11",
    "indicators",
    "libboost-headers",
    "nlohmann_json",
    "tomlplusplus",
]

PREFACE = """\
The built-in digits are by Alpaydin and Kaynak, from the UCI repository, under CC BY 4.0.
d3 and observable-plot draw the reports' figures. The rest comes from these conda-forge
packages. Each package holds its recipe, in info/recipe, which says where its source is.
"""

Package = dict[str, Any]  # conda's record of it


def copy_licences(package: Package, environment: Path, folder: Path) -> None:
    """conda keeps them in its cache, beside the package; GCC's libraries install theirs."""
    cached = Path(package["link"]["source"], "info", "licenses")
    installed = [environment / file for file in package["files"] if "share/licenses/" in file]
    if cached.is_dir():
        shutil.copytree(cached, folder)
    elif installed:
        folder.mkdir()
        for file in installed:
            shutil.copy(file, folder)
    else:
        sys.exit(f"error: {cached} is gone; remove {environment}, so that it is set up anew")


def add_licences(environment: Path, installation: Path, copied: Iterable[Path] = ()) -> None:
    """For what is compiled in, and for the files that were `copied` from the environment."""
    folder = installation / "share/doc/altgrad/licences"
    files = {str(file.relative_to(environment)) for file in copied}
    lines = [PREFACE]
    for record in sorted((environment / "conda-meta").glob("*.json")):
        package: Package = json.loads(record.read_text())
        name = package["name"]
        if name in HEADERS_ONLY or files.intersection(package["files"]):
            copy_licences(package, environment, folder / name)
            lines.append(f"{name} {package['version']} {package['build']}: {package['license']}")
        elif files and name.startswith("ld_impl_"):
            # GCC's libraries bring only their exception to the GPL. The linker has its text.
            copy_licences(package, environment, folder / "gnu")
    (folder / "README").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    add_licences(Path(sys.argv[1]), Path(sys.argv[2]))
