# shellcheck shell=bash disable=SC2154
# The conda environments behind ./dev. Sourced with $root set to the checkout.

micromamba_release=https://github.com/mamba-org/micromamba-releases/releases/download/2.3.3-0

# conda's compilers can't work from a path with a space, so such a checkout uses the user's cache.
if [[ $root == *[[:space:]]* ]]; then
    home_of_environments=${XDG_CACHE_HOME:-$HOME/.cache}/altgrad
else
    home_of_environments=$root
fi
prefix=${ALTGRAD_ENV:-$home_of_environments/.env}

# Prints the path of a package manager, fetching micromamba for a user who has none.
package_manager() {
    type -P micromamba || type -P mamba || type -P conda || fetch_micromamba
}

fetch_micromamba() {
    local program=$root/.tools/micromamba url published
    if [[ ! -x $program ]]; then
        url=$micromamba_release/micromamba-linux-$(uname -m | sed s/x86_64/64/)
        echo "Fetching $url" >&2
        mkdir -p "$root/.tools"
        curl -fsSL --retry 3 -o "$program.part" "$url" || return
        published=$(curl -fsSL --retry 3 "$url.sha256") || return
        if [[ $(sha256sum <"$program.part") != "${published:0:64} "* ]]; then
            echo "error: $url does not match its published checksum" >&2
            return 1
        fi
        chmod +x "$program.part"
        mv "$program.part" "$program"
    fi
    echo "$program"
}

# ensure_environment FILE FOLDER makes FOLDER hold what FILE lists.
ensure_environment() {
    local file=$1 folder=$2 manager
    if cmp -s "$file" "$folder/environment.yml"; then
        return
    fi
    manager=$(package_manager)
    echo "Setting up $folder from $(basename "$file")" >&2
    if [[ -d $folder/conda-meta ]]; then
        rm -rf "$folder"
    fi
    "$manager" env create --yes --quiet --prefix "$folder" --file "$file" >&2
    cp "$file" "$folder/environment.yml"
}

# ALTGRAD_ENV names an environment of the user's own, which is used as it is.
activate() {
    if [[ -z ${ALTGRAD_ENV:-} ]]; then
        ensure_environment "$root/environment.yml" "$prefix"
    fi
    export PATH=$prefix/bin:$PATH CC=$prefix/bin/gcc CXX=$prefix/bin/g++
    export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
    export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
}

add_packaging_tools() {
    local tools=$home_of_environments/.env-package
    ensure_environment "$root/packaging/environment.yml" "$tools"
    export PATH=$PATH:$tools/bin
}
