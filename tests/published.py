"""Third-party data, which isn't part of this repository. docs/case-studies.md says where to get it."""

import os
from pathlib import Path

import pytest


def published(path):
    if "UNCERTLINT_DATA" not in os.environ:
        pytest.skip("set UNCERTLINT_DATA to the folder of third-party data")
    return Path(os.environ["UNCERTLINT_DATA"], path).absolute()
