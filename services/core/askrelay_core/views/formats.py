"""The strings that have a format in JSON Schema."""

from typing import Annotated, NamedTuple


class _Format(NamedTuple):
    """Gives a string its JSON Schema format without importing pydantic, which would slow the command's start."""

    name: str

    def __get_pydantic_json_schema__(self, *_: object) -> dict[str, str]:
        return {"type": "string", "format": self.name}


Time = Annotated[str, _Format("date-time")]
Id = Annotated[str, _Format("uuid")]
