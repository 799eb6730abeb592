"""The page's own files: the same for everybody, compressed once, and checked again on each load."""

import gzip
import hashlib
from functools import lru_cache
from pathlib import Path

from flask import Blueprint, Response, abort, request
from werkzeug.security import safe_join

from web.context import public

STATIC = Path(__file__).parent.parent / "static"
TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}

blueprint = Blueprint("page", __name__)


@lru_cache(maxsize=256)
def _packed(path: Path, _modified: int) -> tuple[bytes, bytes, str]:
    content = path.read_bytes()
    return content, gzip.compress(content, mtime=0), hashlib.sha256(content).hexdigest()[:16]


def static_file(name: str) -> Response:
    path = Path(safe_join(str(STATIC), name) or STATIC)
    try:
        mimetype = TYPES[path.suffix]
        plain, packed, tag = _packed(path, path.stat().st_mtime_ns)
    except (KeyError, OSError, ValueError):
        abort(404, "There is no such file.")
    response = Response(plain, mimetype=mimetype, headers={"Cache-Control": "no-cache"})
    response.vary.add("Accept-Encoding")
    response.set_etag(tag, weak=True)
    if request.accept_encodings["gzip"]:
        response.set_data(packed)
        response.content_encoding = "gzip"
    return response


@blueprint.get("/", defaults={"name": "index.html"})
@blueprint.get("/static/<path:name>")
@public
def file(name: str) -> Response:
    response = static_file(name)
    response.make_conditional(request)
    return response
