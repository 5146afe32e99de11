"""The two programs of the manual's page on dashboards, which the tests run as they stand."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs/dashboards.md").read_text("utf-8")
OWN_DASHBOARD, OWN_LAB = re.findall(r"```python\n(.*?)```", PAGE, re.S)
