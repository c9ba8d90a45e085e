from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The directory of reference values and real data, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("needs the reference values and the data mirror in ../shared")
    return SHARED


@pytest.fixture
def mirror(shared, monkeypatch):
    """Make `siftlab.data.load` read the real data."""
    monkeypatch.setenv("SIFTLAB_MIRROR", str(shared / "data"))
    return shared / "data"


@pytest.fixture(scope="session", autouse=True)
def _no_downloads(tmp_path_factory):
    """No test reaches the network or the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIFTLAB_OFFLINE", "1")
        patch.setenv("SIFTLAB_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
