"""A way to start Python from a command line that Snakemake does not quote."""

import os
import re
import shlex
from hashlib import sha256
from pathlib import Path

from roughmaw.io.files import atomic_path


def shell_safe(python: str) -> str:
    """`python`, or if a shell would split that path, a script that starts it. The script's path is
    relative to the working folder, whose own name may hold a space too."""
    if re.fullmatch(r"[\w@%+=:,./-]+", python):
        return python
    script = Path(".snakemake", f"python-{sha256(os.fsencode(python)).hexdigest()[:8]}")
    if not script.exists():
        with atomic_path(script) as draft:
            draft.write_bytes(os.fsencode(f'#!/bin/sh\nexec {shlex.quote(python)} "$@"\n'))
            draft.chmod(0o755)
    return str(script)
