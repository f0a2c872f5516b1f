"""The report: one HTML file that uses no network and stays under 5 MB."""

import base64
import hashlib
import json
from importlib import resources

import jinja2

from addml.analysis import Analysis
from addml.report.findings import Detail, findings

MOST_BYTES = 4_800_000
_DETAILS = (Detail(1500, 20_000, 6), Detail(600, 8000, 3), Detail(200, 2000, 1), Detail(50, 300, 1))
_SCRIPTS = ("page.js", "edits.js", "detail.js", "overview.js")


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath("page", name).read_text("utf-8")


def render(analysis: Analysis) -> str:
    """The page, with as much detail as fits. Users' text enters it only as JSON."""
    script = "\n".join(map(_asset, _SCRIPTS))
    template = jinja2.Environment(autoescape=True).from_string(_asset("report.html"))
    for detail in _DETAILS:
        found = findings(analysis, detail)
        if len(json.dumps(found["edits"])) > MOST_BYTES // 4:
            found["edits"] = None  # the page then says to add its rows to the earlier file
        data = json.dumps(found, ensure_ascii=False, separators=(",", ":"))
        page = template.render(
            style=_asset("report.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            data=data.replace("<", "\\u003c").replace("{{", "{\\u007b"),
        )
        if len(page.encode()) <= MOST_BYTES:
            break
    return page
