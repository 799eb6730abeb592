"""The checks before every request, and the headers on every answer."""

from flask import Response, abort, current_app, request

from companion.table.commands import RefusedError
from web.addresses import is_own_name
from web.context import current_device
from web.limits import MAX_BODY_BYTES

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
        "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def check_request() -> None:
    if not is_own_name(request.headers.get("Host", "localhost")):
        raise RefusedError("wrong-host", "The table does not answer to that name. Use its numeric address.")
    if request.method not in SAFE_METHODS and _may_be_forged():
        abort(403, "Send JSON, or an X-Requested-With header, from the table's own page.")
    route = current_app.view_functions.get(request.endpoint or "")
    if route is None:
        return
    if not getattr(route, "public", False):
        current_device()
    limit = getattr(route, "upload_limit", MAX_BODY_BYTES)
    if (request.content_length or 0) > limit:
        size = f"{limit >> 20} MB" if limit >> 20 else f"{limit >> 10} kB"
        abort(413, f"That is too big: the limit is {size}.")


def _may_be_forged() -> bool:
    """Another site's page can send neither JSON nor a header of its own, as no preflight is granted."""
    origin = request.headers.get("Origin")
    if origin is not None and origin.partition("://")[2].lower() != request.host.lower():
        return True
    if request.headers.get("Sec-Fetch-Site", "same-origin") not in ("same-origin", "none"):
        return True
    return not (request.mimetype == "application/json" or "X-Requested-With" in request.headers)


def add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
