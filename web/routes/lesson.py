"""Teaching a deck: showing batches, reviewing the cards, and saving the result."""

from flask import Blueprint, Response, request, send_file

from companion.workshop.decks import MOST_UPLOAD_BYTES
from companion.workshop.lessons import LessonEditor, Upload
from web.context import current_venue, json_body, upload_limit
from web.routes.decks import Accepted, Answer, require_adult_owner

A_YEAR = 365 * 24 * 3600

blueprint = Blueprint("lesson", __name__, url_prefix="/api/lesson")
blueprint.before_request(require_adult_owner)


def _lesson() -> LessonEditor:
    return current_venue().workshop.lesson


def _upload() -> Upload | None:
    """The body is a picture file, unless the box's own camera is asked for."""
    return None if "camera" in request.args else (request.get_data(), request.args.get("name", "Photo"))


@blueprint.get("")
def view() -> Answer:
    return _lesson().view()


@blueprint.get("/job")
def last_job() -> Answer:
    return _lesson().last_job()


@blueprint.patch("")
def rename() -> Answer:
    return _lesson().rename(json_body().get("name"))


@blueprint.delete("")
def discard() -> Answer:
    return _lesson().discard()


@blueprint.get("/pictures/<name>")
def picture(name: str) -> Response:
    response = send_file(_lesson().picture(name))
    response.headers["Cache-Control"] = f"private, max-age={A_YEAR}, immutable"
    return response


@blueprint.post("/batches")
@upload_limit(MOST_UPLOAD_BYTES)
def add_batch() -> Accepted:
    return _lesson().add_batch(_upload()), 202


@blueprint.delete("/batches/<int:number>")
def drop_batch(number: int) -> Answer:
    return _lesson().drop_batch(number)


@blueprint.delete("/batches/<int:number>/repeat")
def drop_repeat(number: int) -> Answer:
    return _lesson().drop_repeat(number)


@blueprint.post("/batches/<int:number>/cards")
def add_missed(number: int) -> Accepted:
    return _lesson().add_missed(number, json_body()), 202


@blueprint.delete("/batches/<int:number>/cards")
def remove_false(number: int) -> Answer:
    return _lesson().remove_false(number, json_body())


@blueprint.patch("/cards")
def correct() -> Answer:
    return _lesson().correct(json_body())


@blueprint.delete("/cards")
def remove() -> Answer:
    return _lesson().remove(json_body().get("ids"))


@blueprint.post("/cards/<path:card_id>/retake")
@upload_limit(MOST_UPLOAD_BYTES)
def retake(card_id: str) -> Accepted:
    return _lesson().retake(card_id, _upload()), 202


@blueprint.post("/cards/<path:card_id>/separate")
def separate(card_id: str) -> Answer:
    return _lesson().separate(card_id)


@blueprint.post("/cards/<path:card_id>/back")
def take_as_back(card_id: str) -> Answer:
    return _lesson().take_as_back(card_id)


@blueprint.post("/actions/<action>")
@upload_limit(MOST_UPLOAD_BYTES)
def learn_action(action: str) -> Accepted:
    return _lesson().learn_action(action, _upload()), 202


@blueprint.post("/back")
@upload_limit(MOST_UPLOAD_BYTES)
def learn_back() -> Accepted:
    return _lesson().learn_back(_upload()), 202


@blueprint.delete("/back")
def drop_back() -> Answer:
    return _lesson().drop_back()


@blueprint.post("/finish")
def finish() -> Accepted:
    return _lesson().finish("choose" in request.args), 202
