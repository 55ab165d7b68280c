"""The workflow's settings: layers of YAML, merged and checked against a closed schema."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, ClassVar

import yaml
from jsonschema import Draft202012Validator, ValidationError
from jsonschema.exceptions import best_match

from roughmaw.errors import InputError
from roughmaw.io.setting_advice import advice, is_list_without_brackets

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_CURLY_QUOTES = tuple("“”„‘’«")


class _TextLoader(yaml.SafeLoader):
    """Leaves every value as text for the schema to type, so a sample `001` keeps its zeros."""

    yaml_implicit_resolvers: ClassVar = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"{key.value!r} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
            if key.tag.endswith(":null"):  # a sample may be called null
                key.tag = self.DEFAULT_SCALAR_TAG
        return super().construct_mapping(node, deep)

    def construct_scalar(self, node: yaml.ScalarNode | yaml.MappingNode) -> str:
        text = super().construct_scalar(node)
        if getattr(node, "style", None) is None and text.startswith(_CURLY_QUOTES):
            problem = f"{text} has a word processor's quotes; type straight ones"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
        return text


def read_settings(path: Path) -> dict[str, Any]:
    try:
        settings = yaml.load(path.read_bytes(), _TextLoader) or {}
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, line {line}: {_cause(error)}") from error
    except yaml.reader.ReaderError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    if not isinstance(settings, dict):
        raise InputError(f"{path} must hold lines of the form `setting: value`")
    return settings


def merge_settings(schema_path: Path, *layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers win; mappings merge and lists are replaced."""
    settings: dict[str, Any] = reduce(_merged, layers, {})
    validator = Draft202012Validator(_read_schema(schema_path))
    while errors := list(validator.iter_errors(settings)):
        if not sum(_retype(settings, error) for error in _with_causes(errors)):
            raise InputError(advice(best_match(errors)))
    return settings


def _cause(error: yaml.MarkedYAMLError) -> str:
    """YAML's own words, and the likely mend for the slips that cannot be seen."""
    if "'\\t'" in str(error.problem):
        return f"{error.problem}; indent with spaces, not tabs"
    if error.context == "while scanning a simple key" and error.context_mark:
        return f"{error.problem}; line {error.context_mark.line + 1} needs `:` and a plain space"
    return str(error.problem)


def _read_schema(path: Path) -> dict[str, Any]:
    schema = yaml.safe_load(path.read_bytes())
    for name, part in schema["properties"].items():
        if "$ref" in part:
            block = yaml.safe_load((path.parent / part["$ref"]).read_bytes())
            schema["properties"][name] = block | {"$id": part["$ref"]}
    return schema


def _merged(base: Any, update: Any) -> Any:
    if not isinstance(update, Mapping):
        return base if update is None and isinstance(base, Mapping) else update
    base = base if isinstance(base, Mapping) else {}
    return {**base, **{str(key): _merged(base.get(str(key)), new) for key, new in update.items()}}


def _with_causes(errors: list[ValidationError]) -> Iterator[ValidationError]:
    """The errors, and for a choice between schemas the faults inside the value."""
    for error in errors:
        yield error
        yield from _with_causes([cause for cause in error.context or [] if cause.relative_path])


def _retype(settings: dict[str, Any], error: ValidationError) -> bool:
    """Give a value the type that the schema asks for, if it plainly has one."""
    if error.validator != "type" or isinstance(error.instance, (dict, list)):
        return False
    value, wanted = error.instance, error.validator_value
    if is_list_without_brackets(error):
        return False
    converters = {
        "array": lambda: [] if value is None else [value],
        "boolean": lambda: _TRUTH[str(value).lower()],
        "integer": lambda: int(str(value)),
        "number": lambda: json.loads(repr(float(str(value))).removesuffix(".0")),
        "string": lambda: {int: str, float: str}[type(value)](value),
    }
    *parents, key = error.absolute_path
    for kind in wanted if isinstance(wanted, list) else [wanted]:
        with suppress(KeyError, ValueError):
            reduce(getitem, parents, settings)[key] = converters[str(kind)]()
            return True
    return False
