"""Finding each argument, whatever an agent has called it and wherever its framework has put it.

Nothing is refused here. An argument that matches no name is listed as ignored, so that the reply can mention it.
Reading a key that is not an argument's own name is a guess, which the caller can take back if the value makes no sense.
"""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from askrelay_core import limits
from askrelay_core.questions import fields
from askrelay_core.questions.attachments import meant_as_files
from askrelay_core.questions.priority import priority_from

Arguments = Mapping[str, Any]

_SEPARATORS = re.compile(r"[\W_]")
# Only so many keys are searched for other spellings, since each is tried against every name.
_SEARCHED_KEYS, _KEY_LENGTH = 100, 40


def letters(name: str) -> str:
    """Returns a name in lower case and without separators, so that timeout_ms and TimeoutMS are the same."""
    return _SEPARATORS.sub("", name.lower())


_key_letters = lru_cache(256)(letters)


@dataclass(frozen=True)
class Name:
    """The names of one argument.

    `own` is its documented name, and `others` are those that agents also use, the likeliest first. If the argument
    is an array of objects, `items` has the names inside each object.
    """

    own: str
    others: str = ""
    items: "Shape" = ()
    # A number or a boolean under one of the other names, as in `details: true`, is a setting and not this text.
    is_prose: bool = False
    # The tool does not list this argument, so even its own name is a guess.
    is_unlisted: bool = False
    # If the main argument was a guess, the leftover keys that match this pattern are added to this argument's text.
    gathers: str = ""
    # If this gives None for a value, the key counts as ignored. Agents sent it before it had a meaning here.
    meaning_of: Callable[[object], object] | None = None

    def keys_in(self, given: Arguments) -> list[str]:
        """Returns the keys that could be this argument, the likeliest first."""
        searched = (key for key in islice(given, _SEARCHED_KEYS) if key != self.own and len(key) <= _KEY_LENGTH)
        others = [key for key in searched if _key_letters(key) in self._ranks]
        others.sort(key=lambda key: self._ranks[_key_letters(key)])
        return [self.own, *others] if self.own in given else others

    def is_in(self, value: object) -> bool:
        """Tells whether an object has this argument under its own name, in any case."""
        return isinstance(value, dict) and any(self._ranks[_key_letters(key)] == 0 for key in self.keys_in(value))

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {spelling: rank for rank, spelling in enumerate([letters(self.own), *self.others.split()])}


# A shape is the set of arguments that a tool takes. The first is its main argument, which is required.
Shape = tuple[Name, ...]


@dataclass
class Found:
    """What was made of an agent's arguments. The `doubted` arguments are read under their own names only."""

    doubted: frozenset[str]
    arguments: dict[str, Any] = field(default_factory=dict)
    # The paths of the keys that match no name.
    ignored: list[str] = field(default_factory=list)
    # Those of them that may be the substance of the question, since the text beside them was only found by a guess.
    unseen: list[str] = field(default_factory=list)
    # The own names of the arguments that a guess filled in, other than the main ones.
    guessed: set[str] = field(default_factory=set)

    def leave_out(self, path: str, value: object, beside_a_guess: bool) -> None:
        self.ignored.append(path)
        if beside_a_guess and not isinstance(value, bool) and path not in ("type", "priority"):
            self.unseen.append(path)


_TIMEOUT_UNITS = {
    f"timeout{spelling}": unit
    for unit, spellings in {"s": "s sec secs seconds inseconds", "m": "min mins minutes", "h": "hours"}.items()
    for spelling in spellings.split()
}
_WRAPPER = Name("kwargs", "arguments args input toolinput parameters params properties payload data request body arg1")
# Gemini CLI adds this argument to every tool, and acts on it itself.
_FOR_THE_HOST = "wait_for_previous"

_LABEL = Name("label", "title name text option choice item value")
_ABOUT_A_CHOICE = (
    Name("description", "desc details detail explanation hint text", is_prose=True, gathers=".*"),
    Name("preview", is_prose=True),
)
_QUESTION = Name("question", "questiontext prompt message query text title input arg1", is_prose=True)
# A single question's options are listed as strings, and a form's as objects.
_OPTIONS = Name("options", "choices", (replace(_LABEL, is_unlisted=True), *_ABOUT_A_CHOICE))
_CONTEXT = Name("context", "details description", is_prose=True, gathers="body|content|message|text|title")
_TO = Name("to")
_PRIORITY = Name("priority", meaning_of=priority_from)
ATTACHMENTS = Name("attachments", "attachment files images", meaning_of=meant_as_files)
_ABOUT_AN_ITEM = (
    Name("options", "choices", (_LABEL, *_ABOUT_A_CHOICE)),
    Name("header", "title", is_prose=True),
    Name("multiSelect", "multiple allowmultiple multi"),
)
_QUESTIONS = Name("questions", items=(_QUESTION, *_ABOUT_AN_ITEM))
_COMMON = (
    _CONTEXT,
    _TO,
    Name("timeoutMs", f"timeoutmillis timeoutmilliseconds {' '.join(_TIMEOUT_UNITS)} timeout"),
    Name("key"),
    _PRIORITY,
    ATTACHMENTS,
)
_WAIT = Name("wait")

_SINGLE = (_QUESTION, Name("type", "questiontype answertype responsetype inputtype"), _OPTIONS)
_POSTED = (*_COMMON, Name("metadata"), Name("patienceMs"), Name("approvers"))

POSTED_ASK = (*_SINGLE, *_POSTED)
POSTED_FORM = (_QUESTIONS, *_POSTED)
POSTED_APPROVAL = (Name("permission"), Name("sessionRules"), Name("type"), *_POSTED)
ASK = (*_SINGLE, *_COMMON, _WAIT)
ASK_AS_FORM = (replace(_QUESTIONS, is_unlisted=True), *_COMMON, _WAIT)
FORM = (_QUESTIONS, _CONTEXT)
FORM_OF_ONE = (replace(_QUESTION, is_unlisted=True), *_ABOUT_AN_ITEM, _CONTEXT)
_ABOUT = Name("about", "questionid", meaning_of=fields.id_in)
TEXT_ASK = (_QUESTION, replace(_CONTEXT, is_unlisted=True))
NOTICE = (
    Name("message", "text msg content body notification input arg1", is_prose=True),
    _TO,
    _PRIORITY,
    ATTACHMENTS,
    _ABOUT,
)
CHECK = (_ABOUT,)
ID = (Name("id", "questionid input arg1"),)
FILE_ID = (Name("id", "fileid attachmentid attachment file input arg1"),)
PERMISSION = (Name("tool_name", "tool"), Name("input", "toolinput arguments args"), Name("tool_use_id", "toolcallid"))
POSTED_PERMISSION = (Name("toolName", "tool name"), PERMISSION[1], Name("toolUseId", "toolcallid"))


def find(arguments: Arguments, *shapes: Shape, doubted: frozenset[str] = frozenset()) -> Found:
    """Reads the arguments by the first shape whose main argument is among them, or else by the first shape."""
    found = Found(doubted)
    if _are_all_as_listed(arguments, shapes[0]):
        found.arguments = dict(arguments)
        return found
    given = _unwrapped(arguments, shapes, found)
    # `questions` beside a `title` is a form, so a main argument's own name counts before its other names.
    filled = _without_blanks(given)
    shape = max(shapes, key=lambda s: (s[0].own in filled, s[0].is_in(filled), bool(s[0].keys_in(filled))))
    found.arguments = _by_shape(given, shape, "", found, is_guess=given.keys() != arguments.keys())
    return found


def _are_all_as_listed(arguments: Arguments, shape: Shape) -> bool:
    """Tells whether there is nothing to search for, as in most calls: each key is a simple argument's own name."""
    simple = [
        name for name in shape if name.own in arguments and not (name.items or name.meaning_of or name.is_unlisted)
    ]
    return len(simple) == len(arguments) and not fields.is_blank(arguments.get(shape[0].own))


def _without_blanks(given: Arguments) -> dict[str, Any]:
    return {key: value for key, value in given.items() if not fields.is_blank(value)}


def _unwrapped(arguments: Arguments, shapes: tuple[Shape, ...], found: Found) -> Arguments:
    """Takes the arguments out of an object such as `kwargs`, if the main argument is inside it and not outside."""
    given = dict(arguments)
    for _ in range(fields.ENCODINGS):
        outer = _without_blanks(given)
        if any(shape[0].is_in(outer) for shape in shapes):
            break
        wrappers = {key: fields.decoded(outer[key]) for key in _WRAPPER.keys_in(outer)}
        key = next((key for key, inner in wrappers.items() if _holds_arguments(inner, shapes)), None)
        if key is None:
            break
        del given[key], outer[key]
        for name, value in wrappers[key].items():
            if outer.get(name, value) != value:
                found.leave_out(name, outer[name], beside_a_guess=True)
        given |= wrappers[key]
    return given


def _holds_arguments(value: object, shapes: tuple[Shape, ...]) -> bool:
    return isinstance(value, dict) and any(name.keys_in(value) for name in (_WRAPPER, *(shape[0] for shape in shapes)))


def _by_shape(given: Arguments, shape: Shape, path: str, found: Found, is_guess: bool) -> dict[str, Any]:
    """Returns one object's arguments under their own names. `is_guess` says that finding the object took a guess."""
    rest, read = dict(given), {}
    for name in shape:
        if not rest:
            break
        keys = [key for key in name.keys_in(rest) if _may_be(name, key, rest[key], found.doubted)]
        if not keys:
            continue
        # The word None may be a real label, so another key is preferred only if this one's value is truly empty.
        key = next((key for key in keys if rest[key] not in (None, "", [])), keys[0])
        if key != name.own or name.is_unlisted:
            if name is shape[0]:
                is_guess = True
            else:
                found.guessed.add(name.own)
        value = _with_unit(key, given[key])
        read[name.own] = _items(value, name, path + key, found, is_guess) if name.items else value
        # A second name with the same value is not reported as ignored, since nothing of it is lost.
        for same in [other for other in keys if other == key or given[other] == given[key]]:
            del rest[same]
    rest = _without_blanks(rest)
    rest.pop(_FOR_THE_HOST, None)
    for name in shape:
        if is_guess and name.gathers and (keys := [key for key in rest if re.fullmatch(name.gathers, letters(key))]):
            read[name.own] = _gathered({name.own: read.get(name.own) or None} | {key: rest.pop(key) for key in keys})
    for key, value in rest.items():
        found.leave_out(path + key, value, is_guess)
    return read


def _may_be(name: Name, key: str, value: object, doubted: frozenset[str]) -> bool:
    if name.meaning_of and name.meaning_of(value) is None:
        return False
    if key == name.own and not name.is_unlisted:
        return True
    is_setting = name.is_prose and isinstance(value, bool | int | float) and bool(value)
    return not (name.own in doubted or is_setting or _lacks_its_unit(key, value))


def _gathered(parts: Arguments) -> object:
    """Joins values into one text. A key is kept where it says what its value is, as in `price: 20`."""
    if fields.is_too_deep(parts):
        return parts
    paragraphs = []
    for key, value in _without_blanks(parts).items():
        written = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        says_nothing = re.fullmatch(f"context|description|value|{_CONTEXT.gathers}", letters(key))
        paragraphs.append(written if says_nothing else f"{key}: {written}")
    return "\n\n".join(paragraphs)


def _items(value: object, array: Name, path: str, found: Found, is_guess: bool) -> object:
    """Reads each object of an array by its shape. Any other value is returned for the caller to refuse."""
    items, shape = fields.listed(value), array.items
    # Only the main argument's own name marks a lone item, since {"name": …, "title": …} could be two options.
    if shape[0].is_in(items):
        items = [items]
    if not isinstance(items, list) or len(items) > limits.OPTIONS:
        return items
    read = []
    for index, item in enumerate(items):
        inner = item if isinstance(item, dict) else _object_in(item, array, found)
        if inner is None:
            read.append(item)
        else:
            # An object with no known key is kept whole, so that it is not mistaken for an empty placeholder.
            read.append(_by_shape(inner, shape, f"{path}[{index}].", found, is_guess) or inner)
    return read


def _object_in(item: object, array: Name, found: Found) -> Arguments | None:
    """Returns the object that a string in an array holds as JSON, or None if the string is to stay text."""
    inner: Arguments = fields.decoded(item, parse_float=str)
    main = array.items[0]
    if not main.is_in(inner):
        return None
    # Where strings are expected, an option may be a piece of JSON to choose, which happens to have a label.
    if main.is_unlisted:
        if array.own in found.doubted or inner.keys() - {key for name in array.items for key in name.keys_in(inner)}:
            return None
        found.guessed.add(array.own)
    return inner


def _is_bare_number(value: object) -> bool:
    return not (isinstance(value, str) and re.search(r"\d\s*[dhms]", value, re.IGNORECASE))


def _lacks_its_unit(key: str, value: object) -> bool:
    """Tells whether this is a bare `timeout: 3600`, which is an hour in some tools and 3.6 seconds in others."""
    return _key_letters(key) == "timeout" and _is_bare_number(value)


def _with_unit(key: str, value: object) -> object:
    unit = _TIMEOUT_UNITS.get(_key_letters(key))
    return f"{value} {unit}" if unit and fields.filled(value) and _is_bare_number(value) else value
