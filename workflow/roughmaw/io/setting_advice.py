"""A setting that the schema refuses, as one line that says what to write."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from jsonschema import ValidationError

Schema = Mapping[str, Any]

_BOUNDS = {"minimum": "at least", "exclusiveMinimum": "above", "maximum": "at most"}
_MOST_KEYS = 3  # in an example


def advice(error: ValidationError) -> str:
    place = [part for part in error.absolute_path if isinstance(part, str)]
    schema: Any = error.schema
    if error.validator == "additionalProperties":
        known = list(schema["properties"])
        unknown = next(key for key in dict(error.instance) if key not in known)
        close = get_close_matches(unknown, known, 1)
        hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"
        return f"config: there is no setting {'.'.join([*place, unknown])}; {hint}"
    if error.validator == "type" and _lacks_its_name(error):
        return f"config: {'.'.join(place[:-1])}: name each entry, as {{NAME: {_example(schema)}}}"
    return f"config: {'.'.join(place)}: {_mend(error, schema)}"


def is_list_without_brackets(error: ValidationError) -> bool:
    """`a, b` may be two names, or one with a comma in it."""
    is_text = isinstance(error.instance, str)
    return error.validator_value == "array" and is_text and "," in str(error.instance)


def _lacks_its_name(error: ValidationError) -> bool:
    """As in `panels: {table: t.csv}`, where `table` passes for the name of a panel."""
    schema: Any = error.schema
    is_entry = error.schema_path[-2] == "additionalProperties"
    return is_entry and error.absolute_path[-1] in schema.get("properties", ())


def _mend(error: ValidationError, schema: Schema) -> str:
    value: Any = error.instance
    if is_list_without_brackets(error):
        return f"write a list in brackets, as [{value}]"
    match error.validator:
        case "pattern":
            return (
                f"{value!r} will be part of a file's name, so start it with a letter or digit, "
                "and use only those, inner spaces and . _ + -"
            )
        case "required":
            lacking = [f"`{key}: …`" for key in schema["required"] if key not in value]
            return f"add {' and '.join(lacking)}"
        case "uniqueItems":
            return f"list {next(item for item in value if value.count(item) > 1)!r} only once"
        case "minItems":
            return f"list at least {schema['minItems']}"
        case "type" | "enum" | "minLength" | "minimum" | "exclusiveMinimum" | "maximum":
            found = "; it is empty" if value in (None, "") else f", not {_shown(value)}"
            return f"write {_wanted(schema)}{found}"
    return error.message


def _wanted(schema: Schema) -> str:
    if "enum" in schema:
        return f"one of {', '.join(map(str, schema['enum']))}"
    bounds = " and ".join(
        f"{words} {schema[key]}" for key, words in _BOUNDS.items() if key in schema
    )
    words = {
        "string": "one name or path",
        "boolean": "true or false",
        "integer": f"a whole number{f' ({bounds})' * bool(bounds)}",
        "number": f"a number{f' ({bounds})' * bool(bounds)}",
        "array": "a list in brackets",
        "object": _example(schema),
    }
    kinds = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    return " or ".join(words[kind] for kind in kinds if kind in words)


def _example(schema: Schema) -> str:
    """A mapping with the keys that it needs or, if it needs none, the first that it may have."""
    if isinstance(entry := schema.get("additionalProperties"), Mapping):
        return f"{{NAME: {_example(entry) if entry.get('type') == 'object' else '…'}}}"
    keys = schema.get("then", schema).get("required") or list(schema.get("properties", ()))
    return "{" + ", ".join(f"{key}: …" for key in keys[:_MOST_KEYS]) + "}"


def _shown(value: object) -> str:
    if isinstance(value, Mapping):
        return f"`{next(iter(value), '')}: …`"
    return "a list" if isinstance(value, list) else repr(value)
