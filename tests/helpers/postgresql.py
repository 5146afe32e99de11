"""A real PostgreSQL server on loopback, in a temporary folder."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

PASSWORD = "password-of-the-store"


def programs():
    """Return the folder of PostgreSQL's programs, or None. Debian keeps it off the PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    return Path(found).resolve().parent if found else None


class PostgreSQL:
    def __init__(self, folder):
        self._folder = folder
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.name == "posix" and os.getuid() == 0 else None
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        (folder / "password").write_text(PASSWORD)
        if self._user:
            for path in (folder, folder / "password"):
                shutil.chown(path, self._user)
        options = "--username=smoothlab", "--pwfile=password", "--auth=scram-sha-256"
        self._run("initdb", *options, "--no-sync", "--encoding=UTF8", "--no-locale")

    def start(self):
        settings = "-c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log=log", "-o", f"-p {self.port} {settings}")

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    def url(self, database):
        return f"postgresql://smoothlab:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def execute(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    @contextmanager
    def new_database(self):
        """Give the URL of an empty database."""
        name = f"test_{secrets.token_hex(6)}"
        self.execute(f"CREATE DATABASE {name}")
        yield self.url(name)
        self.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def _run(self, program, *words):
        command = [programs() / program, "--pgdata=data", *words]
        done = subprocess.run(command, cwd=self._folder, user=self._user, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()


@contextmanager
def running_postgresql():
    # pytest's own folders are closed to other users.
    with tempfile.TemporaryDirectory(prefix="smoothlab-postgresql-") as folder:
        server = PostgreSQL(Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.stop()
