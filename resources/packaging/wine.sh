# Sourced by the scripts that use Wine: which Wine, its prefix, and `windows PROGRAM ...` to run a program in it.

cache=${GABARITO_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/gabarito-bundles}
wine=${WINE:-/usr/lib/wine/wine64}
export WINESERVER=${WINESERVER:-/usr/lib/wine/wineserver64}
export WINEPREFIX=$cache/wine WINEDEBUG=-all
# NumPy needs Microsoft's C runtime in place of Wine's. pandas and SciPy trip over Wine's WMI (wbemprox).
# The rest would open dialogs or write desktop menus.
export WINEDLLOVERRIDES='ucrtbase=n,b;wbemprox,mscoree,mshtml,winedbg.exe,winemenubuilder.exe=d'
export LC_ALL=C.UTF-8 # or Wine cannot name a folder with accents

# Python under Wine starts only when its standard streams are pipes.
windows() { "$wine" "$@" </dev/null 2> >(cat >&2) | cat; }
