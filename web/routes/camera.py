"""Choosing the camera, and what it sees. All of it is the owner's, but for the demo's picture."""

from typing import Any

from flask import Blueprint, Response

from web.context import current_actor, current_table, download, json_body, owner_only

blueprint = Blueprint("camera", __name__, url_prefix="/api/camera")


@blueprint.get("")
@owner_only
def cameras() -> dict[str, Any]:
    return current_table().cameras()


@blueprint.post("")
@owner_only
def choose() -> dict[str, Any]:
    return current_table().cameras(json_body())


@blueprint.get("/picture.jpg")
def picture() -> Response:
    return Response(current_table().camera_jpeg(current_actor()), mimetype="image/jpeg")


@blueprint.get("/aim")
@owner_only
def aim() -> dict[str, Any]:
    return current_table().aim(current_actor())


@blueprint.post("/bundle")
@owner_only
def bundle() -> Response:
    return download(current_table().bug_bundle(current_actor()), "this-was-wrong.zip", "application/zip")
