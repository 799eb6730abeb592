"""Tools for working on the project. The wheel leaves them out."""
