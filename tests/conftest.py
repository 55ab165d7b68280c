import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from roughmaw.cli import main
from roughmaw.io.builtin_tables import load_table
from roughmaw.io.download import why_unreachable
from roughmaw.io.references.builtin import load_gold

pytest_plugins = ["offline_fixtures", "panel_fixtures", "paper_fixtures", "read_fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

REAL_MIRROR = os.environ.get("ROUGHMAW_MIRROR")


@pytest.fixture(scope="session")
def mirror():
    """The folder of real downloads. Tests that ask for it are skipped without one."""
    if not REAL_MIRROR or not Path(REAL_MIRROR).is_dir() or why_unreachable("rdp3000", REAL_MIRROR):
        pytest.skip("ROUGHMAW_MIRROR does not hold the downloads")
    return Path(REAL_MIRROR)


@pytest.fixture(scope="session")
def expected():
    """Answers computed with scMAW and Weka."""
    return Path(__file__).parent / "expected"


@pytest.fixture(scope="session")
def gold():
    return load_gold()


@pytest.fixture(scope="session")
def khan():
    return load_table("khan")


@pytest.fixture
def roughmaw():
    """Run the command line in this process. Any error but a clean exit fails the test."""
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
