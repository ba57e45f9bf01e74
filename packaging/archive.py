"""Packs a build as a tar.gz that runs from any folder, with its libraries and their licences.

`./dev package` runs it as: archive.py BUILD ENVIRONMENT
"""

import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from licences import add_licences

CERTIFICATES = "ssl/cacert.pem"


def output_of(*words: str | Path) -> str:
    return subprocess.run(words, check=True, text=True, stdout=subprocess.PIPE).stdout


def needed_libraries(binaries: list[Path], environment: Path) -> set[Path]:
    """All but glibc's, which are the system's."""
    listing = output_of("env", "--unset=LD_LIBRARY_PATH", "ldd", *binaries)
    paths = {Path(path).resolve() for path in re.findall(r"=> (/.*) \(0x", listing)}
    return {path for path in paths if path.is_relative_to(environment.resolve())}


def copy_libraries(libraries: set[Path], environment: Path, lib: Path) -> None:
    for library in libraries:
        shutil.copy(library, lib)
    # A library with two names, as OpenMP's has, must stay one file to be loaded once.
    for link in (environment / "lib").iterdir():
        if link.is_symlink() and link.resolve() in libraries:
            (lib / link.name).symlink_to(link.resolve().name)


def replace_in(file: Path, old: Path, new: str) -> None:
    file.write_bytes(file.read_bytes().replace(os.fsencode(old), new.encode()))


def point_inward(folder: Path, binaries: list[Path], environment: Path) -> None:
    """Makes the program, the plugins and the SDK use the folder's own lib/."""
    for binary in binaries:
        to_lib = (folder / "lib").relative_to(binary.parent, walk_up=True)
        # An RPATH, unlike a RUNPATH, comes before the user's LD_LIBRARY_PATH.
        output_of("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/{to_lib}", binary)
    replace_in(folder / "lib/cmake/altgrad/lapack.cmake", environment, "${ALTGRAD_PREFIX}")
    replace_in(folder / "lib/pkgconfig/altgrad.pc", environment, "${prefix}")
    replace_in(folder / "include/altgrad-armadillo/armadillo_bits/config.hpp", environment, "")


def forget_environment(binaries: list[Path], environment: Path) -> None:
    """OpenSSL and Kerberos load settings and modules from the environment, whose path anyone may
    own on another machine. As many slashes keep a binary's layout, and lead to root's folders."""
    for binary in binaries:
        replace_in(binary, environment, "/" * len(os.fsencode(environment)))


def assemble(build: Path, environment: Path, folder: Path) -> None:
    output_of("cmake", "--install", build, "--prefix", folder, "--strip")
    own = [folder / "bin/altgrad", *folder.glob("lib/altgrad/*.so")]
    libraries = needed_libraries(own, environment)
    copy_libraries(libraries, environment, folder / "lib")
    point_inward(folder, own, environment)
    forget_environment(own + [folder / "lib" / library.name for library in libraries], environment)
    (folder / CERTIFICATES).parent.mkdir()
    shutil.copy(environment / CERTIFICATES, folder / CERTIFICATES)
    real = environment.resolve()
    add_licences(real, folder, [*libraries, real / CERTIFICATES])


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    mode = 0o755 if member.mode & 0o100 else 0o644
    return member.replace(uid=0, gid=0, uname="", gname="", mode=mode, deep=False)


def main(build: Path, environment: Path) -> None:
    version = output_of(build / "bin/altgrad", "--version").split()[1]
    name = f"altgrad-{version}-linux-{platform.machine()}"
    archive = build / f"{name}.tar.gz"
    with tempfile.TemporaryDirectory(dir=build) as scratch:
        folder, unfinished = Path(scratch, name), Path(scratch, archive.name)
        assemble(build, environment, folder)
        with tarfile.open(unfinished, "w:gz", compresslevel=6) as tar:
            tar.add(folder, name, filter=without_owner)
        unfinished.replace(archive)
    print(archive)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
