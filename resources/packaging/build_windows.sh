#!/usr/bin/env bash
# Builds the Windows bundle on Linux, under Wine, into dist/. See docs/bundles.md.
# Needs wine64, binutils, micromamba and uv. The Windows Python and the Wine prefix are kept for the next build.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
source "$here/wine.sh"
PATH=$PATH:$root/.venv/bin
python=$cache/windows-python
system=$WINEPREFIX/drive_c/windows/system32
icu_version=78

for tool in "$wine" micromamba uv objdump ld; do
    command -v "$tool" >/dev/null || { echo "$tool is needed and was not found." >&2; exit 1; }
done

from_conda_forge() {
    rm -rf "$1"
    micromamba create --quiet --yes --platform win-64 --override-channels --channel conda-forge --prefix "$1" "$2"
}

install_python() {
    from_conda_forge "$python" python=3.12
    # Made for Linux by micromamba, and Wine would take lib for Lib.
    rm -rf "${python:?}/lib" "${python:?}/bin"
    touch "$python/ready"
}

# Makes a DLL that only passes calls on, from lines of the form "name = other_dll.other_name".
forwarding_dll() (
    cd "$cache"
    { printf 'LIBRARY %s\nEXPORTS\n' "$1"; cat; } >forward.def
    as -o empty.o /dev/null
    objcopy --output-target pe-x86-64 empty.o empty.obj
    ld -m i386pep --shared --entry 0 -o "$system/$1" empty.obj forward.def
    rm forward.def empty.o empty.obj
)

# Windows 10 has two libraries that Wine 8 lacks: Qt needs the first, and the workbook reader the second.
# The stand-ins live in the prefix, and never reach the bundle.
add_stand_ins() {
    from_conda_forge "$cache/icu" "icu=$icu_version"
    cp "$cache"/icu/Library/bin/icu{uc,dt}$icu_version.dll "$system"
    objdump --private-headers "$python/Lib/site-packages/PySide6/Qt6Core.dll" | grep -oiE '\bucnv_\w+' | sort -u |
        sed "s/.*/& = icuuc$icu_version.&_$icu_version/" | forwarding_dll icuuc.dll
    echo 'ProcessPrng = advapi32.SystemFunction036' | forwarding_dll bcryptprimitives.dll
}

make_prefix() {
    windows wineboot --init
    windows winecfg -v win10
    "$WINESERVER" --wait
    cp --remove-destination "$python/ucrtbase.dll" "$system"
    add_stand_ins
    touch "$WINEPREFIX/ready"
}

mkdir -p "$cache"
[ -e "$python/ready" ] || install_python
uv pip install --quiet --system-certs --python-platform windows --python-version 3.12 --only-binary :all: \
    --target "$python/Lib/site-packages" --requirements "$root/pyproject.toml" --extra bundle
[ -e "$WINEPREFIX/ready" ] || make_prefix

# Library/bin has the DLLs of Python's own modules. Off the path, they are left out and the build still succeeds.
cd "$root"
WINEPATH="Z:$python/Library/bin" windows "$python/python.exe" -m resources.packaging.build
