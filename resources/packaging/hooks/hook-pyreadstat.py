"""What pyreadstat's compiled modules import, where PyInstaller cannot see it."""

hiddenimports = ["narwhals.stable.v2", "pyreadstat._readstat_parser", "pyreadstat.pyclasses"]
