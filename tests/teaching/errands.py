"""Work for the child process to do in tests."""

import os
import time

from companion.errors import BadInputError


def chatter(progress):
    print("a library's warning")
    progress(0.5, "Half way")
    return {"process": os.getpid()}


def hang(progress):
    progress(0.25, "Thinking")
    time.sleep(3600)


def refuse(progress):
    raise BadInputError("that will not do")


def die(progress):
    os._exit(9)
