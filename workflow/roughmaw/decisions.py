"""The settings of a run, each as the user gave it or as it was inferred, with the reason."""

from typing import NamedTuple

DECISIONS_FILE = "decisions.tsv"
GIVEN, INFERRED = "given", "inferred"
NONE = "none"  # the value of a setting that is switched off


class Decision(NamedTuple):
    """`setting` is the name of an option, and that option takes `value` as it stands."""

    setting: str
    value: str
    source: str
    reason: str


def given(setting: str, value: object) -> Decision:
    return Decision(setting, _as_option(value), GIVEN, "You set it.")


def inferred(setting: str, value: object, reason: str) -> Decision:
    """`reason` is the evidence, in a sentence or two with this run's own numbers."""
    return Decision(setting, _as_option(value), INFERRED, reason)


def _as_option(value: object) -> str:
    return NONE if value is None else str(value)
