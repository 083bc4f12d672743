"""In place of the usual hook, which takes all of pyarrow: its servers, cloud stores, headers and tests too."""

# Imported by compiled modules, where PyInstaller cannot see it.
hiddenimports = [
    "pyarrow._compute_docstrings",
    "pyarrow.pandas_compat",
    "pyarrow.util",
    "pyarrow.vendored.docscrape",
    "pyarrow.vendored.version",
]
