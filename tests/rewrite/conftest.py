import sys
from types import ModuleType

import pytest


@pytest.fixture
def install(monkeypatch):
    """Stands in for a library that needs hardware or a compiler."""

    def install(name, **members):
        module = ModuleType(name)
        vars(module).update(members)
        monkeypatch.setitem(sys.modules, name, module)

    return install
