"""A plugin, so that it also covers the examples in the package's docstrings."""

import pytest


@pytest.fixture(scope="session", autouse=True)
def offline(tmp_path_factory):
    """No test reaches the network or the user's cache: the default mirror is an empty folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROUGHMAW_MIRROR", str(tmp_path_factory.mktemp("empty mirror")))
        patch.setenv("ROUGHMAW_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
