"""Run by an environment's own Python: it holds only `smoothlab` of ours, and serves every lab."""

import json
import socket
import subprocess
import sys
from importlib.metadata import files
from pathlib import Path

from bokeh.client import pull_session
from bokeh.models import Plot

import smoothlab.dashboard.page.components  # noqa: F401  (the client must know Panel's models)
from smoothlab.dashboard.labs import LABS
from smoothlab.datasets import BUNDLED, load

assert Path(sys.prefix) in Path(sys.modules[load.__module__].__file__).parents
tops = {path.parts[0] for path in files("smoothlab") if path.parts[0] != ".."}
assert {top for top in tops if not top.endswith(".dist-info")} == {"smoothlab"}, tops
assert all(load(name).rows for name in BUNDLED)

with socket.create_server(("localhost", 0)) as probe:
    port = probe.getsockname()[1]
command = [Path(sys.executable).with_name("smoothlab"), "serve", "--port", str(port)]
with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
    try:
        server.stdout.readline()
        for lab in LABS:
            arguments = {"lab": lab, "data": "penguins"}
            with pull_session(url=f"http://localhost:{port}/", arguments=arguments) as session:
                news = [model.news for model in session.document.models if hasattr(model, "news")]
                parts = json.loads(*news)
                drawn = list(session.document.select({"type": Plot}))
                assert parts["working"] or (parts["lab"] == lab and drawn), lab
    finally:
        server.terminate()
print(f"The installed package serves {len(LABS)} labs and {len(BUNDLED)} tables.")
