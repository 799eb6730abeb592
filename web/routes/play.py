"""The table's view and its commands."""

import time
import zlib
from typing import Any

from flask import Blueprint, Response, abort, request, send_file

from web.context import current_actor, current_table, current_venue, json_body

# A page that hears nothing for much longer than this knows that its connection is lost.
HOLD_SECONDS = 5.0
# How soon a waiting request notices that its page has gone, or that the server is closing.
GLANCE_SECONDS = 0.25
POLL_SECONDS = 1.0
MAX_ID_LENGTH = 64

blueprint = Blueprint("play", __name__, url_prefix="/api")


def _view() -> dict[str, Any]:
    view, access = current_table().view(current_actor()), current_venue().access
    view["invitation"] = zlib.crc32(access.table_code.encode())  # tells a page that the code has changed
    if problem := access.problem:
        return {**view, "warnings": [*view["warnings"], problem]}
    return view


def _hold(version: int) -> None:
    """Return when the table has changed, the page has gone, or the time is up."""
    venue = current_venue()
    gone = request.environ.get("waitress.client_disconnected", lambda: False)
    end = time.monotonic() + HOLD_SECONDS
    while venue.table.version == version and not (venue.closing or gone() or time.monotonic() >= end):
        venue.table.wait(version, GLANCE_SECONDS)


@blueprint.get("/view")
def view() -> dict[str, Any]:
    """With `after`, a long poll. With no place left to wait, it answers at once and asks for a pause."""
    version = request.args.get("after", type=int)
    if version is None:
        return _view()
    with current_venue().watchers.place(current_actor().device) as room:
        if room:
            _hold(version)
    return _view() if room else {**_view(), "poll_in": POLL_SECONDS}


@blueprint.get("/clock")
def clock() -> dict[str, Any]:
    return {"now": time.monotonic()}


@blueprint.post("/commands/<name>")
def command(name: str) -> dict[str, Any]:
    body = json_body()
    command_id, revision, arguments = body.get("id"), body.get("revision", 0), body.get("arguments", {})
    if not isinstance(command_id, str) or not 0 < len(command_id) <= MAX_ID_LENGTH:
        abort(400, f'"id" must be a text of 1 to {MAX_ID_LENGTH} characters, new for each command.')
    if not isinstance(revision, str | None):
        abort(400, '"revision" must be that of the view you acted on, or null to act on whatever is there.')
    if not isinstance(arguments, dict):
        abort(400, '"arguments" must be an object.')
    result = current_table().send(current_actor(), name, arguments, command_id, revision)
    return {"result": result, "view": _view()}


@blueprint.get("/cards")
def cards() -> dict[str, Any]:
    return {"cards": current_table().game_cards(current_actor())}


@blueprint.get("/deck")
def deck() -> dict[str, Any]:
    """The deck that a new game would use: the chosen one, or the built-in one if that cannot be read."""
    settings = _view()["settings"]
    if not current_actor().adult or settings["hide_adult_games"]:
        abort(403, "Decks are for adults.")
    decks = current_venue().workshop.decks()["decks"]
    usable = (each for each in decks if each["key"] == settings["deck"] and not each["problem"])
    return {"name": next(usable, decks[0])["name"]}


@blueprint.get("/drawings")
def drawings() -> dict[str, Any]:
    wanted = request.args.get("round")
    shown = current_table().drawings(current_actor())
    return {"drawings": [each for each in shown if wanted in (None, str(each["round"]))]}


@blueprint.get("/pictures/<deck>/<path:card_id>")
def card_picture(deck: str, card_id: str) -> Response:
    response = send_file(current_table().card_picture(current_actor(), deck, card_id))
    response.headers["Cache-Control"] = "private, max-age=31536000, immutable"
    return response
