"""JSON Schemas of the types in `views/`, for the OpenAPI document and for the app's generated types."""

import operator
from functools import reduce
from typing import Any

from pydantic import ConfigDict, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from askrelay_core.questions.kinds import KINDS
from askrelay_core.questions.model import ALWAYS_SENT

Schema = dict[str, Any]


class _WithoutFieldTitles(GenerateJsonSchema):
    """Leaves out each field's title, from which a generator would make a type of its own."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def schemas_of(*views: type, ref: str = "#/$defs/{model}") -> dict[str, Schema]:
    """Returns the schemas of these types and of all that they and the kinds of question refer to, by name.

    `Question` gains the payload fields and the answer type of each kind in the table.
    """
    payloads = list(dict.fromkeys(kind.payload_type for kind in KINDS.values()))
    answer = reduce(operator.or_, [kind.answer_type for kind in KINDS.values()])
    # pydantic takes settings for a TypedDict only through a type around it.
    everything: Any = tuple.__class_getitem__((answer, *payloads, *views))
    adapter = TypeAdapter(everything, config=ConfigDict(use_attribute_docstrings=True))
    generated = adapter.json_schema(ref_template=ref, schema_generator=_WithoutFieldTitles)
    schemas: dict[str, Schema] = generated["$defs"]
    schemas["Answer"] = {"title": "Answer", **generated["prefixItems"][0]}

    fields = schemas["Question"]["properties"]
    fields["type"]["examples"] = list(KINDS)
    fields["answer"] = _or_null(fields["answer"] | {"$ref": ref.format(model="Answer")})
    common = fields.keys() - ALWAYS_SENT.keys()
    for payload in payloads:
        for name, schema in schemas.pop(payload.__name__)["properties"].items():
            field = _or_null(schema) if name in ALWAYS_SENT else schema
            if name in common or fields.setdefault(name, field) != field:
                raise TypeError(f"A question already has a field `{name}`, so {payload.__name__} cannot add it.")
    schemas["Question"]["required"] += ALWAYS_SENT
    return schemas


def _or_null(field: Schema) -> Schema:
    value = {keyword: rule for keyword, rule in field.items() if keyword != "description"}
    if {"type": "null"} in value.get("anyOf", []):
        return field
    return {"anyOf": [value, {"type": "null"}]} | {keyword: field[keyword] for keyword in field.keys() - value.keys()}
