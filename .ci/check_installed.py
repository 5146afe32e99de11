"""Run by an environment's own Python: it holds only `smoothlab` of ours, and serves every lab."""

import socket
import subprocess
import sys
from importlib.metadata import files
from pathlib import Path
from urllib.request import urlopen

from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.page.page import Page
from smoothlab.datasets import BUNDLED, load

assert Path(sys.prefix) in Path(sys.modules[load.__module__].__file__).parents
tops = {path.parts[0] for path in files("smoothlab") if path.parts[0] != ".."}
assert {top for top in tops if not top.endswith(".dist-info")} == {"smoothlab"}, tops
assert all(load(name).rows for name in BUNDLED)
for lab in LABS:
    parts = Page(f"?lab={lab}&data=penguins").screen.parts
    assert parts["captions"] and not parts["refusal"], lab

with socket.create_server(("localhost", 0)) as probe:
    port = probe.getsockname()[1]
command = [Path(sys.executable).with_name("smoothlab"), "serve", "--port", str(port)]
with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
    try:
        server.stdout.readline()
        with urlopen(f"http://localhost:{port}/") as answer:
            page = answer.read().decode()
        assert all(f'"?lab={lab}"' in page for lab in LABS) and "?lesson=kernels" in page
    finally:
        server.terminate()
print(f"The installed package serves {len(LABS)} labs and {len(BUNDLED)} tables.")
