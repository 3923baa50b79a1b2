import muniverse
import pytest


@pytest.fixture(scope="session", autouse=True)
def running_browser():
    """Keeps the shared browser from ending between tests."""
    with muniverse.Env(muniverse.spec_for_name("ProbeCanvas-v0")):
        yield
