# shellcheck shell=bash
# A new user's first hour, with the system's own tools. check.sh runs it in a sandbox, as:
# use.sh INSTALLATION CHECKOUT BUILD_ENVIRONMENT
set -euo pipefail
installation=$1 checkout=$2 build_environment=$3

step() { printf '\n== %s\n' "$1"; }
fail() { echo "FAILED: $1" >&2 && exit 1; }

# learned PERCENT COUNT FOLDER: FOLDER has that many runs, and each scored so on its test set.
learned() {
    python3 - "$@" <<'PYTHON' || fail "expected $2 runs with $1% or more in $3"
import json, pathlib, sys
percent, count, folder = sys.argv[1:]
results = [json.loads(file.read_text()) for file in pathlib.Path(folder).rglob("result.json")]
scores = [100 * result["test"]["accuracy"] for result in results]
sys.exit(len(scores) != int(count) or min(scores) < float(percent))
PYTHON
}

# download_fails_with TEXT [VARIABLE=VALUE...]
download_fails_with() {
    local said
    said=$(env ALTGRAD_DATA_MIRROR=https://127.0.0.1:8443 "${@:2}" \
        altgrad run mnist-dfa.toml 2>&1) || true
    [[ $said == *"$1"* ]] || fail "expected \"$1\" in: $said"
}

step "Nothing of the build is in reach"
((EUID != 0)) || fail "this is root"
[[ ! -e $checkout/dev && ! -e $build_environment ]] || fail "the build is visible"
[[ -z $(ls -A "$HOME") ]] || fail "HOME is not empty"
! grep -rlaF "$build_environment" "$installation" || fail "these name the build environment"
libraries=$(ldd "$installation/bin/altgrad" "$installation"/lib/altgrad/*.so)
! grep '=>' <<<"$libraries" | grep -vF "=> $installation/" |
    grep -vE '^\s*lib(c|m|dl|pthread|rt|resolv)\.so' || fail "these are not the package's"
[[ -s $installation/share/doc/altgrad/licences/armadillo/LICENSE.txt ]] || fail "no licences"

step "The quickstart"
altgrad init
env -i "$installation/bin/altgrad" run quickstart.toml --out quickstart
learned 97 1 quickstart

step "A study on MNIST"
altgrad init mnist-dfa
altgrad run mnist-dfa.toml --out study --quiet --set data.dir=/mnist --set stage.1.epochs=1 \
    --set 'model.hidden=[128]' --set 'study.seeds=[1, 2]' \
    --set 'study.vary."stage.1.trainer"=["bp", "dfa"]'
learned 85 4 study
[[ -s study/report.html ]] || fail "no report"

step "Downloads check the server's certificate"
openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 \
    -keyout key.pem -out server.pem 2>/dev/null
openssl s_server -quiet -www -accept 127.0.0.1:8443 -key key.pem -cert server.pem &>/dev/null &
download_fails_with "SSL peer certificate" # not that the trusted ones are missing
download_fails_with "wrong checksum" SSL_CERT_FILE=server.pem # it arrives, but is no MNIST

for level in signal solver; do # a solver calls LAPACK
    step "A C++ plugin of the $level level, by CMake"
    altgrad plugin new "my-$level" --level "$level"
    cd "my-$level"
    cmake -B build
    cmake --build build
    altgrad plugin check "build/my-$level.so"
    altgrad run pipeline.toml --plugin-dir build --out study --quiet --set 'study.seeds=[1]'
    learned 90 2 study
    cd ..
done

step "A C plugin, by pkg-config"
altgrad plugin new plain --lang c
PKG_CONFIG_PATH=$installation/lib/pkgconfig pkg-config --cflags --libs altgrad |
    xargs cc -shared -fPIC plain/rule.c -o plain.so
altgrad plugin check plain.so
