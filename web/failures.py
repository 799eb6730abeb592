"""Every failure as one JSON shape, with a sentence that the page can show."""

from typing import Any

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException

from companion.errors import BadInputError
from companion.table.commands import RefusedError

STATUS_OF = {
    "bad-input": 400,
    "not-joined": 401,
    "forbidden": 403,
    "not-found": 404,
    "wrong-method": 405,
    "stale": 409,
    "not-now": 409,
    "too-big": 413,
    "wrong-host": 421,
    "foul": 422,
    "too-many": 429,
    "server-error": 500,
    "busy": 503,
}
CODE_OF = {status: code for code, status in STATUS_OF.items()}


def failure(code: str, message: str, details: dict[str, Any] | None = None) -> Response:
    response = jsonify(error={"code": code, "message": message, "details": details or {}})
    response.status_code = STATUS_OF.get(code, 400)
    return response


def explain_failures(app: Flask) -> None:
    @app.errorhandler(RefusedError)
    def refused(error: RefusedError) -> Response:
        return failure(error.code, str(error), error.details)

    @app.errorhandler(BadInputError)
    def bad_input(error: BadInputError) -> Response:
        return failure("bad-input", str(error), error.details)

    @app.errorhandler(OSError)
    def disk_failed(error: OSError) -> Response:
        app.logger.warning("A file could not be used", exc_info=error)
        done = "read" if request.method == "GET" else "saved"
        return failure("not-now", f"That could not be {done}: {error.strerror or error}.")

    @app.errorhandler(HTTPException)
    def http(error: HTTPException) -> Response:
        return failure(CODE_OF.get(error.code or 500, "bad-input"), error.description or error.name)
