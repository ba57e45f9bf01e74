#!/usr/bin/env bash
# Installs a package and runs use.sh on it in a sandbox. That holds the system, the installation
# (read-only) and MNIST: no checkout, no build environment, no network and no variables.
set -euo pipefail

if (($# != 2)) || [[ ! -f $1 || ! -d $2 ]]; then
    echo "usage: $0 PACKAGE.{tar.gz,conda} MNIST_FOLDER" >&2
    exit 2
fi
package=$(realpath "$1")
mnist=$(realpath "$2")

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=scripts/environment.sh
source "$root/scripts/environment.sh"
add_packaging_tools

scratch=$(mktemp -d /tmp/altgrad-package.XXXXXX)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
umask 022

if [[ $package == *.conda ]]; then
    # A channel is the folder above the package's. A cache may hold an older build of that name.
    installation=$scratch/environment
    IFS=- read -r name version build < <(basename "$package" .conda)
    CONDA_PKGS_DIRS=$scratch/cache "$(package_manager)" create --yes --quiet \
        --prefix "$installation" --override-channels \
        --channel "$(dirname "$(dirname "$package")")" --channel conda-forge "$name=$version=$build"
else
    installation="$scratch/any folder"
    mkdir "$installation"
    tar -xzf "$package" -C "$installation" --strip-components=1
fi

sandbox=(--unshare-net --unshare-pid --die-with-parent --proc /proc --dev /dev)
for folder in /usr /etc /bin /lib /lib64 /sys; do
    sandbox+=(--ro-bind-try "$folder" "$folder")
done
sandbox+=(
    --perms 1777 --tmpfs /tmp --perms 1777 --tmpfs /dev/shm
    --dir /home --perms 777 --tmpfs /home/user --chdir /home/user
    --dir "$scratch" --ro-bind "$installation" "$installation"
    --ro-bind "$mnist" /mnist --ro-bind "$root/tests/packages/use.sh" /use.sh
    --clearenv --setenv HOME /home/user --setenv PATH "$installation/bin:/usr/bin:/bin"
)
if ((EUID == 0)); then
    sandbox+=(setpriv --reuid=65534 --regid=65534 --clear-groups)
fi
bwrap "${sandbox[@]}" bash /use.sh "$installation" "$root" "$prefix"
echo "$(basename "$package") works"
