"""Errors, as agents and the app get them."""

from typing import NotRequired

from typing_extensions import TypedDict

from askrelay_core.views.questions import Question


class ErrorDetail(TypedDict):
    code: str
    message: str


class Error(TypedDict):
    error: ErrorDetail


class Facts(TypedDict, total=False):
    """The names and numbers that the app's sentence for a refusal needs. Each cause comes with its own."""

    name: str
    field: str
    limit: int


class RefusalDetail(ErrorDetail, total=False):
    cause: str
    facts: Facts


class Refusal(TypedDict):
    """An error as the app gets it, with what the app needs to say it in the reader's language.

    It has the question if the request was refused because that had already ended, had been edited, or could not be
    read whole.
    """

    error: RefusalDetail
    question: NotRequired[Question]
