"""What a kind of question defines. A kind overrides only what differs from these defaults."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Generic, TypeVar, cast

from typing_extensions import TypedDict

from askrelay_core.questions import options
from askrelay_core.questions.fields import refusal
from askrelay_core.questions.model import Content
from askrelay_core.questions.names import Arguments
from askrelay_core.questions.options import Choice

PayloadT = TypeVar("PayloadT", bound=Mapping[str, Any])


class NoPayload(TypedDict):
    """The payload of a kind that needs only the question and its context."""


class Kind(ABC, Generic[PayloadT]):
    """The rules of one kind of question.

    A payload is what a question holds besides its text and its context, such as its options. It is a TypedDict,
    whose keys are the same in the store and in the API. Its fields are stored, fingerprinted, sent, searched and
    recorded in the audit trail without being listed anywhere else.
    """

    # The value of a question's `type`.
    name: str
    # The API's schemas and the app's types are generated from these two.
    payload_type: ClassVar[type] = NoPayload
    answer_type: ClassVar[Any]

    # What `ask_user` tells a model of this kind, after its name. A kind that has none cannot be asked for by `type`.
    description: ClassVar[str] = ""
    # The other names that models give it, in lower case and without separators.
    spellings: ClassVar[str] = ""
    # The JSON Schema of each argument that `ask_user` takes for this kind alone.
    arguments: ClassVar[Mapping[str, dict[str, Any]]] = {}

    # What the agent is told when the person declines.
    declined_text: ClassVar[str] = "[declined by user]"
    # Whether a notification can answer it. The buttons are in web/src/sw/buttons.ts.
    has_notification_buttons: ClassVar[bool] = False

    def read_options(self, given: list[Any]) -> list[Choice]:
        """Reads the `options` of an ask. By default they are refused, unless they only repeat the card's buttons."""
        choices = [] if options.is_filler(given) else options.read_options(given)
        if choices and not self.are_own_buttons([choice["label"].strip().lower() for choice in choices]):
            rule = f"is only for the type multiple_choice, not {self.name}: leave out `options` or `type`"
            example = f'{{"question": {options.QUESTION_EXAMPLE}, "options": {options.OPTIONS_EXAMPLE}}}'
            raise refusal("options", rule, example)
        return choices

    def are_own_buttons(self, labels: list[str]) -> bool:
        """Tells whether these labels, in lower case, are the buttons that this kind's card has anyway."""
        return False

    def read_payload(self, given: Arguments, choices: list[Choice]) -> PayloadT:
        """Makes the payload from the arguments of `ask_user` and the result of `read_options`. Raises Invalid."""
        return cast(PayloadT, {})

    def shortened(self, payload: PayloadT, is_large: Callable[[object], bool]) -> dict[str, Any]:
        """Returns short stand-ins for the fields that are too large for a list. A single read still has them whole."""
        return {}

    def digest_fields(self, listed: PayloadT, whole: Content) -> dict[str, Any]:
        """Returns stand-ins by which a list can tell identical questions, although it leaves a part of each out."""
        return {}

    @abstractmethod
    def check_answer(self, payload: PayloadT, answer: object) -> Any:
        """Returns the answer as it is to be stored, or raises Invalid. It must coerce nothing: an answer is exact.

        The payload is the one that lists show, with the stand-ins of `shortened`.
        """

    def answer_text(self, payload: PayloadT, answer: Any) -> str:
        """Returns a checked answer as the text of a tool's result."""
        return answer if isinstance(answer, str) else json.dumps(answer)

    def quoted_in_answer(self, payload: PayloadT) -> dict[str, Any]:
        """Returns as much of the payload as `answer_text` reads. It stays in Redis until the answer is collected."""
        return {}

    def question_words(self, payload: PayloadT) -> object:
        """Returns a JSON value whose texts and numbers a search finds the question by."""
        return list(payload.values())

    def answer_words(self, answer: Any) -> object:
        """Returns the same for an answer. Words that the app shows in its place are given in English and Portuguese."""
        return answer
