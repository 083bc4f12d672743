#!/usr/bin/env bash
# Builds the Linux and Windows bundles of the last commit, side by side, into dist/. See docs/bundles.md.
# Name one system to build it alone: build_both.sh linux
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
source "$here/wine.sh"
export PATH=$PATH:$root/.venv/bin
copy=$cache/source

build_linux() { "$cache/linux-python/bin/python" -m resources.packaging.build; }
build_windows() { resources/packaging/build_windows.sh; }

rm -rf "$copy"
mkdir -p "$copy" "$root/dist"
commit=$(git -C "$root" rev-parse --short HEAD)
git -C "$root" archive "$commit" | tar --extract --directory "$copy"
cd "$copy"
echo "Building commit $commit"
[ -e "$cache/linux-python" ] || python3 -m venv "$cache/linux-python"
uv pip install --quiet --system-certs --python "$cache/linux-python" --requirements pyproject.toml --extra bundle
# PyInstaller runs none of our code, so it would spend minutes on a commit that cannot start.
"$cache/linux-python/bin/python" -c 'import main, gui.application, gui.self_check'

builds=()
for system in ${*:-linux windows}; do
    rm -f "$root"/dist/Gabarito-*-"$system"-*.zip # so that a failed build leaves no older bundle to be checked
    { "build_$system" && mv dist/Gabarito-*-"$system"-*.zip "$root/dist"; } &
    builds+=($!)
done
status=0
for build in "${builds[@]}"; do wait "$build" || status=1; done
exit $status
