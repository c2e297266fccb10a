"""What defines a tool. Each module in `definitions` makes one `Tool`, and `catalog` lists them.

The stdio bridge imports every definition and must start quickly, so none may import the store or a web framework.
A tool reaches those through its `ToolCall`.
"""

import enum
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from askrelay_core.questions.validate import Arguments, Shapes, ignored_by
from askrelay_gateway.tools.results import Ignored, Result, ResultFormat
from askrelay_gateway.tools.schemas import Schema

if TYPE_CHECKING:
    from askrelay_core.settings import Settings
    from askrelay_core.store import Store
    from askrelay_core.store.asking import AskResult
    from askrelay_gateway.holding.ask_service import AskService, Caller, HeldCall


class WithMail(NamedTuple):
    """A result to which the toolbox must add the messages that wait, with the replies on this question's card."""

    result: Result
    question_id: str | None


# What running a tool gives: its own result, or what AskService returned, which the toolbox turns into a result.
Started: TypeAlias = "Result | WithMail | AskResult | HeldCall"


class WaitsFor(enum.Enum):
    """What a call may be held for. It tells the stdio bridge how to carry the call through a server's restart."""

    NOTHING = enum.auto()
    # A question that the call asks. The hold may end in `pending`, and the agent then waits by the question's id.
    NEW_QUESTION = enum.auto()
    # The question that the argument `id` names.
    EARLIER_QUESTION = enum.auto()
    # A decision that nobody can come back for, so the question ends with the call.
    APPROVAL = enum.auto()


class ToolCall(NamedTuple):
    """One call's arguments as the agent sent them, and the parts of the gateway that a tool may use."""

    arguments: Arguments
    caller: "Caller"
    ask_service: "AskService"
    store: "Store"
    settings: "Settings"


@dataclass(frozen=True, slots=True, kw_only=True)
class Tool:
    name: str
    title: str
    description: str
    input_schema: Schema
    # The arguments that `run` reads, with their other spellings. The result names any others as ignored.
    shapes: Shapes
    # Does the tool's work, up to any wait. It refuses a call by raising an AskrelayError.
    run: Callable[[ToolCall], Awaitable[Started]]
    waits_for: WaitsFor
    result_format: ResultFormat

    @property
    def holds_a_question(self) -> bool:
        return self.waits_for in (WaitsFor.NEW_QUESTION, WaitsFor.EARLIER_QUESTION)

    def listing(self) -> dict[str, Any]:
        """Returns the tool's entry in `tools/list`."""
        output_schema = self.result_format.schema
        return {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": self.input_schema,
            **({"outputSchema": output_schema} if output_schema else {}),
            "annotations": {
                # Asking changes nothing that the agent works on, and Gemini CLI's Plan Mode admits no other tools.
                "readOnlyHint": True,
                # Codex refuses a tool unless both of these are false.
                "destructiveHint": False,
                "openWorldHint": False,
            },
        }

    def ignored(self, arguments: Arguments, *, until_deadline: bool) -> Ignored | None:
        """Returns the arguments that the result must name as unused, if there are any."""
        names = ignored_by(self.shapes, arguments) if self.result_format.names_ignored else []
        return Ignored(names, in_text=not until_deadline) if names else None
