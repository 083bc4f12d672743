"""In place of the usual hook, which takes all of pyarrow: its servers, cloud stores, headers and tests too."""

# Imported by compiled modules, where PyInstaller cannot see it.
hiddenimports = [f"pyarrow.{name}" for name in ("_compute_docstrings", "pandas_compat", "util", "vendored.docscrape")]
