import gc
import os
from contextlib import closing
from importlib.util import find_spec
from logging import ERROR
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

pytest.register_assert_rewrite("helpers")

# Shrinking a failure can take minutes here, and the seeded example is enough to repeat it.
settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    phases=["explicit", "generate"],
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    """Small solves are far slower on several threads."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session", autouse=True)
def no_real_default_store(tmp_path_factory):
    """No test, and no server that it starts, may open the classes of whoever runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SMOOTHLAB_STORE", str(tmp_path_factory.mktemp("store") / "classes.sqlite"))
        yield


@pytest.fixture(scope="session")
def postgresql():
    from helpers.postgresql import programs, running_postgresql

    if not (programs() and find_spec("psycopg")):
        stop = pytest.fail if os.environ.get("SMOOTHLAB_REQUIRE_BROWSER") else pytest.skip
        stop("PostgreSQL or its driver psycopg is not installed.")
    with running_postgresql() as server:
        yield server


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def store_url(request, tmp_path):
    """A store that does not exist yet. Give it to any number of servers, with `--store`."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'store' / 'classes.sqlite'}"
    else:
        with request.getfixturevalue("postgresql").new_database() as url:
            yield url


@pytest.fixture
def school(store_url, caplog):
    """Two workers in this process, on each kind of store. See helpers/classroom.py."""
    from helpers.classroom import School

    with closing(School(store_url)) as school:
        yield school
    assert [each.getMessage() for each in caplog.get_records("call") if each.levelno >= ERROR] == []


AWKWARD = {
    "even": lambda random, n: random.uniform(size=n),
    "skewed": lambda random, n: random.lognormal(0, 1.5, n),
    "tied": lambda random, n: np.where(random.random(n) < 0.3, 1, random.normal(size=n).round(4)),
    "outlying": lambda random, n: np.append(random.normal(size=n - 3), [1e4, -500, 1e4 + 1]),
    "clustered": lambda random, n: random.integers(0, 8, n) + random.normal(0, 1e-3, n),
    "gapped": lambda random, n: random.uniform(size=n) + 5 * random.integers(0, 2, n),
    "timestamps": lambda random, n: 1.76e12 + random.integers(0, 10**7, n),
}


@pytest.fixture(params=AWKWARD)
def awkward_x(request):
    """4,000 values of a shape that fast paths find hard: enough to take every one of them."""
    return AWKWARD[request.param](np.random.default_rng(0), 4000)


SLOW = (
    "browser/",
    "server/",
    "dashboard/labs/test_contract.py",
    "dashboard/export/test_every_lab.py",
)
"""The tests that `pytest -m "not slow"` leaves out."""


def pytest_collection_finish():
    """The libraries need not be searched each time that garbage is collected."""
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.relative_to(Path(__file__).parent).as_posix().startswith(SLOW):
            item.add_marker("slow")
    # Browser tests often wait, so they are spread among the others.
    slow, quick = (
        [item for item in items if ("browser" in item.path.parts) == side] for side in (True, False)
    )
    places = {item: k / len(part) for part in (slow, quick) for k, item in enumerate(part)}
    items.sort(key=places.get)
