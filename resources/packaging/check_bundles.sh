#!/usr/bin/env bash
# Tries the two zip files in dist/ as a lab would: from a read-only folder with spaces and accents in its name, as an
# ordinary user, with no Python on the path and no network. The Windows one runs under Wine. See docs/bundles.md.
# Run it as root, after build_both.sh. Logs, screenshots and reports are left in build/bundle-checks/.
# Name one system to check it alone: check_bundles.sh linux
set -euo pipefail
systems=${*:-linux windows}
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
source "$here/wine.sh"
display=${GABARITO_DISPLAY:-:73}
results=$root/build/bundle-checks
lab=$(mktemp --directory)
stick="$lab/Área de trabalho (somente leitura)"
out="$lab/relatórios novos"
failed=0

clean_up() {
    [[ $systems != *windows* ]] || in_the_lab WINEPREFIX="$lab/wine" TMPDIR="$lab/home" "$WINESERVER" --kill || true
    kill "${xvfb:-}" 2>/dev/null || true
    rm -rf "$results"
    mkdir -p "$results"
    cp -r "$out/." "$results"
    rm -rf "$lab"
}

# The time limit is for Gabarito.exe, which shows a crash in a dialog and waits.
in_the_lab() {
    timeout 900 unshare --net setpriv --reuid nobody --regid nogroup --clear-groups \
        env --ignore-environment --chdir "$out" PATH=/nonexistent HOME="$lab/home" LANG=C.UTF-8 DISPLAY="$display" "$@"
}

in_wine() {
    in_the_lab WINEPREFIX="$lab/wine" TMPDIR="$lab/home" WINEDEBUG=-all WINESERVER="$WINESERVER" \
        WINEDLLOVERRIDES="$WINEDLLOVERRIDES" "$wine" "$@" </dev/null 2> >(cat >&2) | cat
}

linux_window() { in_the_lab "$stick/linux/Gabarito/gabarito" "$@"; }
linux_command() { linux_window "$@"; }
windows_window() { in_wine "$stick/windows/Gabarito/Gabarito.exe" "$@"; }
windows_command() { in_wine "$stick/windows/Gabarito/gabarito-cli.exe" "$@"; }

check() {
    if "${@:2}"; then echo "ok     $1"; else echo "FAILED $1" && failed=1; fi
}

self_check() {
    local status=0
    wait "${self_checks[$1]}" || status=$?
    sed 's/^/         /' "$out/$1/self-check.log" || cat "$out/$1-output.txt"
    return $status
}

links_are_whole() { [ -n "$(find "$stick/linux" -type l)" ] && [ -z "$(find "$stick/linux" -xtype l)" ]; }
has_subsystem() { objdump --private-headers "$stick/windows/Gabarito/$1" | grep "^Subsystem.*Windows $2" >/dev/null; }
no_preferences() { [ -z "$(find "$lab/home" "$lab/wine" -iname 'gabarito*')" ]; }
evaluates() { "$1_command" evaluate "$2/analysis.gabarito" --json --language en >"$out/$2-in-$1.json"; }

refuses() {
    local status=0
    "$1_command" evaluate "não existe.csv" 2>"$out/$1-refusal.txt" || status=$?
    [ $status = 2 ] && grep --quiet "não existe.csv" "$out/$1-refusal.txt"
}

on_display() { DISPLAY=$display timeout 120 xdotool "$@"; }

# Waits for a window with this title, and acts in it. With no window manager, it must first be given the focus.
# "--window 0" sends the keys as a keyboard would.
in_window() { on_display search --sync --onlyvisible --name "$1" windowfocus --sync sleep 2 "${@:2}"; }

# A double click passes no arguments, and so takes a path of its own through main.py.
starts_and_opens_a_file() {
    cp "$root/resources/examples/rain.csv" "$lab/home"
    local file=$lab/home/rain.csv
    [ "$1" = linux ] || file=Z:${file//\//\\}
    "$1_window" >"$out/$1-start.txt" 2>&1 &
    local program=$!
    in_window '^Gabarito$' key --window 0 ctrl+o &&
        in_window '^Open' type --window 0 "$file" &&
        on_display key Return &&
        in_window '^rain.* Gabarito$' key --window 0 ctrl+q &&
        wait $program
}

trap clean_up EXIT
mkdir -p "$stick" "$out" "$lab/home" "$lab/wine"
for system in $systems; do
    unzip -q "$root"/dist/Gabarito-*-$system-*.zip -d "$stick/$system"
done
chmod -R a-w "$stick"
[[ $systems != *windows* ]] || cp --archive "$WINEPREFIX/." "$lab/wine"
mkdir -p "$lab/wine/drive_c/users/nobody/Desktop" # without it, Wine's own Open dialog crashes
chown -R --no-dereference nobody:nogroup "$out" "$lab/home" "$lab/wine"
chmod 755 "$lab"
Xvfb "$display" -screen 0 1366x768x24 -nolisten tcp -noreset &
xvfb=$!
sleep 2
kill -0 $xvfb || { echo "Set GABARITO_DISPLAY to a display that is free." >&2; exit 1; }

declare -A self_checks
for system in $systems; do
    "${system}_window" --self-check $system >"$out/$system-output.txt" 2>&1 &
    self_checks[$system]=$!
done
if [[ $systems = *linux* ]]; then
    check "linux: the zip file keeps its links" links_are_whole
fi
if [[ $systems = *windows* ]]; then
    check "windows: Gabarito.exe opens no console" has_subsystem Gabarito.exe GUI
    check "windows: gabarito-cli.exe has a console" has_subsystem gabarito-cli.exe CUI
fi
for system in $systems; do check "$system: self-check" self_check $system; done
check "the self-checks left no preferences" no_preferences
for system in $systems; do
    check "$system: starts with no arguments, opens a file and quits" starts_and_opens_a_file $system
    check "$system: the command line refuses a missing file" refuses $system
    for saver in $systems; do check "$system: opens the analysis saved on $saver" evaluates $system $saver; done
done
check "the same numbers everywhere" python3 "$here/same_numbers.py" "$out"/*-in-*.json

echo "Look at the screenshots in $results"
exit $failed
