#!/usr/bin/env bash
# Runs the Windows build of Python under Wine, with the checkout and its dependencies importable.
#
#   scripts/windows.sh python -m pytest tests/formats    runs Python
#   scripts/windows.sh dist/svmviz/svmviz.exe --version  runs any other Windows program
#   EXTRAS="test app" scripts/windows.sh python ...      chooses the extras of pyproject.toml
#
# The first run sets everything up in .windows/, or in the folder that WINDOWS_FOLDER names.
# It needs Linux on x86-64, and micromamba, which fetches Python from conda-forge.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
folder=${WINDOWS_FOLDER:-$checkout/.windows}
extras=${EXTRAS:-test}
python_version=3.11
# Later releases of Qt need Windows' own ICU library, which Wine 8 lacks.
qt_limit='PySide6-Essentials<6.10'

export WINEPREFIX=$folder/wine WINEDEBUG=${WINEDEBUG:--all}
# Offer no .NET, browser or debugger, as each would wait in a dialog. Prefer the C library that
# comes with Python, because Wine's lacks functions that numpy calls.
export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase=n,b'
# Wine reads file names in the locale's encoding. Programs still see Windows' code page 1252.
export LC_ALL=C.UTF-8
# Debian's `wine` command asks for a 32-bit Wine at each start, which nothing here needs.
export PATH=/usr/lib/wine:$PATH

run_wine() { "$(command -v wine64 || command -v wine)" "$@"; }

install_python() {
    if ! command -v micromamba >/dev/null; then
        echo "Install micromamba first. It fetches the Windows build of Python." >&2
        exit 1
    fi
    rm -rf "$folder/python"
    micromamba create --quiet --yes --prefix "$folder/python" --platform win-64 \
        --override-channels --channel conda-forge "python=$python_version"
    # pip lands in lib/, as it would on Linux, and Wine would confuse that with Python's Lib/.
    rm -rf "$folder/python/lib"
}

install_wine() {
    sh "$checkout/scripts/system-libraries.sh" wine wine64 binutils fonts-dejavu-core
    run_wine wineboot --init
    run_wine winecfg -v win10
    local windows=$WINEPREFIX/drive_c/windows
    cp /usr/share/fonts/truetype/dejavu/DejaVuSans*.ttf "$windows/Fonts/"
    # Packages written in Rust get random numbers from a library that Wine 8 lacks. This one
    # forwards the call to an older function that does the same.
    printf '%s\n' 'LIBRARY bcryptprimitives.dll' EXPORTS \
        'ProcessPrng = advapi32.SystemFunction036' >"$folder/random.def"
    ld -m i386pep --shared -e 0 -o "$windows/system32/bcryptprimitives.dll" "$folder/random.def"
}

# Unlike pip, uv can choose the dependencies of another system than the one that it runs on.
install_uv() {
    "${PYTHON:-python3}" -m venv "$folder/uv"
    "$folder/uv/bin/pip" install --quiet uv
}

install_packages() {
    local options=()
    for extra in $extras; do options+=(--extra "$extra"); done
    "$folder/uv/bin/uv" pip install --quiet --python "$folder/uv/bin/python" \
        --python-platform windows --python-version "$python_version" --only-binary :all: \
        --target "$folder/python/Lib/site-packages" \
        --requirements "$checkout/pyproject.toml" "${options[@]}" "$qt_limit"
}

# Runs install_$1, unless it has already finished with the same inputs, which are $2.
set_up() {
    local record=$folder/has-$1
    if [ -f "$record" ] && [ "$(cat "$record")" = "$2" ]; then return; fi
    echo "Setting up $1 in $folder" >&2
    "install_$1" >&2 </dev/null
    echo "$2" >"$record"
}

mkdir -p "$folder"
set_up python "$python_version"
set_up wine ""
set_up uv ""
set_up packages "$python_version $extras $qt_limit $(cksum <"$checkout/pyproject.toml")"
[ $# -gt 0 ] || exit 0

program=$1
shift
if [ "$program" = python ]; then
    program=$folder/python/python.exe
    # Wine shows the whole file system as drive Z. conda-forge keeps Python's DLLs in Library/bin.
    export PYTHONPATH=Z:$checkout WINEPATH=Z:$folder/python/Library/bin
fi
# Start Wine's services apart from the pipe below, which they would otherwise keep open.
run_wine cmd /c exit </dev/null >/dev/null 2>&1
# Python under Wine cannot start with a file as its input or output, so each goes through a pipe.
: | run_wine "$program" "$@" 2>&1 | cat
