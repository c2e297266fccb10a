"""How a call ends. Only a person's answer is returned. All else is raised, so that it is never mistaken for one."""

from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Answer:
    """What a person answered. `question` is the whole question, as the HTTP API gives it.

    The answer to a `yesno` or a `confirm` is true for a yes and false for a no, and an approval's is true only for an
    allow. Using any other answer as a condition raises TypeError.
    """

    id: str
    # Its type follows the question's.
    value: Any
    note: str | None
    answered_by: str
    replayed: bool
    question: Json = field(repr=False)

    @property
    def attachments(self) -> list[Json]:
        """The files that the person attached, each with `id`, `name`, `type` and `size`. A client's `save` gets one."""
        return list(self.question.get("answerAttachments", ()))

    @property
    def approvals(self) -> list[Json]:
        """Each yes to a question that needed several people, with `person`, `at` and `note`."""
        return list(self.question.get("approvals", ()))

    @property
    def metadata(self) -> Json:
        """What the ask gave under this name."""
        return dict(self.question.get("metadata", {}))

    @property
    def input(self) -> Any:
        """The dict to run an allowed tool with, which has the person's edits. It is None for any other answer."""
        if self.question["type"] != "permission" or not self:
            return None
        allowed = self.value.get("updatedInput", self.question["permission"]["input"])
        if allowed is None:
            message = "The input of this old approval is in the object store, which the server could not read."
            raise Unreachable(message, "unreachable", self.id)
        return allowed

    def __bool__(self) -> bool:
        if self.question["type"] == "permission":
            return bool(self.value["behavior"] == "allow")
        if not isinstance(self.value, bool):
            raise TypeError(f"The answer to a {self.question['type']} question is neither yes nor no. Read `.value`.")
        return self.value


class Error(Exception):
    """Any failure of the client. `question_id` is set if the server is known to have taken the question."""

    def __init__(self, message: str, code: str = "error", question_id: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.question_id = question_id


class Refused(Error):
    """The arguments, the settings or the token are not valid, or the token is over a limit."""


class Unreachable(Error):
    """The server stayed out of reach. A question that it had taken is still there."""


class NoAnswer(Error):
    """The question ended with no answer. `code` is its status: `declined`, `expired` or `cancelled`."""

    note: str | None
    question: Json


def answer_of(question: Json) -> Answer:
    """Returns the answer to a question that has ended. Raises NoAnswer if it has none."""
    if question["status"] == "answered":
        replayed = bool(question.get("replayed"))
        return Answer(question["id"], question["answer"], question["note"], question["answeredBy"], replayed, question)
    error = NoAnswer(_why_not(question), question["status"], question["id"])
    error.note, error.question = question["note"], question
    raise error


def _why_not(question: Json) -> str:
    match question["status"]:
        case "declined":
            return f"{question['answeredBy']} declined the question."
        case "expired":
            return f"Nobody answered, and the question expired at {question['expiresAt']}."
        case status:
            return f"Nobody answered, and the question was {status}. {question['reason'] or ''}".strip()
