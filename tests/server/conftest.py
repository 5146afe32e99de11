"""Servers that several tests share. These tests need no browser."""

import pytest

from ..serving import SERVE, eventually, running

LIMITS = {"held-mb": 250, "mb": 50, "rows": 600_000, "columns": 600, "cells": 4_000_000}


@pytest.fixture(scope="session")
def _limited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limited")
    options = [f"--max-{name}={value}" for name, value in LIMITS.items()]
    # Any file that it wrote would land in its own folder.
    with running([*SERVE, *options], folder, HOME=str(folder), TMPDIR=str(folder)) as server:
        server.folder = folder
        yield server


@pytest.fixture
def server(_limited):
    """A server on localhost with low limits, no visitors and an empty log."""
    eventually(lambda: _limited.health()["visitors"] == _limited.health()["held_mb"] == 0)
    _limited.new_log()
    return _limited
