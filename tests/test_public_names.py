"""The docstrings of the names that `import roughmaw` offers."""

import doctest
import inspect
import re

import pytest

import roughmaw

pytestmark = pytest.mark.parametrize("name", roughmaw.__all__)


def section(name, title):
    """The text under a numpydoc heading of the name's own docstring."""
    docstring = inspect.cleandoc(getattr(roughmaw, name).__doc__)
    _, *parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", docstring, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True)).get(title, "")


def parameters(name):
    public = getattr(roughmaw, name)
    if inspect.isclass(public) and not inspect.isfunction(public.__init__):  # as an exception's
        return []
    return list(inspect.signature(public).parameters)


def test_each_parameter_is_described_and_no_other(name):
    entries = re.findall(r"^(\S[^:\n]*).*\n +\S", section(name, "Parameters"), re.MULTILINE)
    described = [word for entry in entries for word in re.findall(r"\w+", entry)]
    assert sorted(described) == sorted(parameters(name))


def test_an_example_uses_the_name(name):
    examples = doctest.DocTestParser().get_examples(section(name, "Examples"))
    assert any(name in example.source for example in examples)


def test_the_example_runs_in_an_empty_folder(name, tmp_path, monkeypatch):
    """A line that needs a user's files is marked `# doctest: +SKIP`."""
    monkeypatch.chdir(tmp_path)
    imported = {name: getattr(roughmaw, name)}
    example = doctest.DocTestParser().get_doctest(
        section(name, "Examples"), imported, name, None, 0
    )
    outcome = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(example)
    if not outcome.attempted:
        pytest.skip("no line of its example runs without a user's files")
    assert not outcome.failed
