import importlib
import warnings

# Bookworm's reportlab calls a deprecated loader as it is imported.
with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    importlib.import_module("reportlab")
