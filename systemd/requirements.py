"""Prints what pip may install on a Pi: the project's dependencies, with numpy held at the system's own."""

import re
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

if __name__ == "__main__":
    for requirement in tomllib.loads(Path(sys.argv[1]).read_text("utf-8"))["project"]["dependencies"]:
        # apt's OpenCV is unknown to pip, which would add a second one and the numpy 2 that it wants.
        if not re.match("numpy|opencv", requirement):
            print(requirement)
    print(f"numpy=={version('numpy')}")
