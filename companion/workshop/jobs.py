"""Heavy work in a child process, one job at a time, so that the referee keeps its speed and its memory."""

import logging
import multiprocessing
import os
import re
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from companion.errors import BadInputError
from companion.table.commands import Answer, RefusedError
from vision.errors import PictureError

NICENESS = 5  # a game in progress comes first
LONGEST_SECONDS = 600  # far beyond any real job on a Pi; frees the workshop from one that hangs
STOPPED = "The job stopped before it was done. The box may be short of memory."

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Download:
    content: bytes
    name: str
    mimetype: str

    @classmethod
    def named(cls, content: bytes, title: str, suffix: str, mimetype: str) -> "Download":
        """With a file name made from a title that someone typed, safe in a header and on any disk."""
        return cls(content, (re.sub(r"\W+", "-", title).strip("-") or "untitled") + suffix, mimetype)


@dataclass(frozen=True)
class Job:
    id: str
    label: str
    state: str = "running"  # then "done" or "failed"
    progress: float = 0
    step: str = "Starting"
    error: str | None = None
    result: Answer = field(default_factory=dict)
    download: Download | None = None

    def shown(self) -> Answer:
        return vars(self) | {"download": self.download and self.download.name}


class Jobs:
    def __init__(self) -> None:
        self.latest: Job | None = None
        self._lock = threading.Lock()
        self._child: BaseProcess | None = None
        self._follower: threading.Thread | None = None
        self._closed = False

    @property
    def running(self) -> Job | None:
        job = self.latest
        return job if job and job.state == "running" else None

    def require_idle(self) -> None:
        if job := self.running:
            raise RefusedError("busy", f"The box is busy: {job.label.lower()}. Try again in a moment.")

    def start(self, label: str, work: Callable[..., Answer | Download], *arguments: Any) -> Job:
        """Run `work(progress, *arguments)`, a module's own function, and return at once."""
        with self._lock:
            self.require_idle()
            if self._closed:
                raise RefusedError("not-now", "The box is shutting down.")
            ours, theirs = multiprocessing.Pipe()
            # Forking would copy the locks that other threads hold.
            child = multiprocessing.get_context("spawn").Process(target=_work, args=(theirs,), daemon=True)
            with theirs:
                child.start()
            self._child = child
            job = self.latest = Job(secrets.token_hex(6), label)
            order = (child, ours, job, (work, arguments))
            self._follower = threading.Thread(target=self._follow, args=order, name="job", daemon=True)
            self._follower.start()
            return job

    def find(self, job_id: str) -> Job:
        job = self.latest
        if job is None or job.id != job_id:
            raise RefusedError("not-found", "The box no longer knows of that job. It may have restarted.")
        return job

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._child and self._follower:
            self._child.kill()
            self._follower.join()

    def _follow(self, child: BaseProcess, pipe: Connection, job: Job, order: object) -> None:
        deadline = threading.Timer(LONGEST_SECONDS, child.kill)
        deadline.daemon = True
        deadline.start()
        with suppress(OSError, EOFError), pipe:
            pipe.send(order)
            while job.state == "running":
                self.latest = job = replace(job, **pipe.recv())
        child.join()
        deadline.cancel()
        if job.state == "running":
            _log.error("%s ended with status %s", job.label, child.exitcode)
            self.latest = replace(job, state="failed", error=STOPPED)


def _work(pipe: Connection) -> None:
    """The child's side: it is sent the work, and sends back changes to the Job."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before receiving the work imports numpy
    if os.name == "posix":
        os.nice(NICENESS)
    work, arguments = pipe.recv()
    try:
        outcome = work(lambda share, step: pipe.send({"progress": share, "step": step}), *arguments)
    except (BadInputError, PictureError) as error:
        pipe.send({"state": "failed", "error": str(error), "result": getattr(error, "details", {})})
    except OSError as error:
        pipe.send({"state": "failed", "error": f"The box could not read or store it: {error.strerror}."})
    else:
        kind = "download" if isinstance(outcome, Download) else "result"
        pipe.send({"state": "done", "progress": 1, "step": "Done", kind: outcome})
