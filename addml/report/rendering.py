"""The report: one HTML file that uses no network and stays under 5 MB."""

import base64
import hashlib
import json
from importlib import resources

import jinja2

from addml.report.analysis import Analysis
from addml.report.findings import Findings
from addml.report.page_data import Room, page_data

MOST_BYTES = 4_800_000
_SCRIPTS = """elements model regrouping codes filters counts trends actions corrections edits_file
evidence issues urgent priorities tree forms detail comparison chart changes review checking
question search copying address main""".split()


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath("page", name).read_text("utf-8")


def render(analysis: Analysis, findings: Findings) -> str:
    """The page, with as much as fits. Reviews' text enters it only as JSON."""
    script = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    template = jinja2.Environment(autoescape=True).from_string(_asset("report.html"))
    characters = sum(map(len, analysis.counts.reviews.texts)) + 20 * findings.reviews
    room = Room(
        1500, 25_000, min(findings.reviews, findings.reviews * MOST_BYTES // characters + 1)
    )
    while True:
        values = page_data(analysis, findings, room)
        if len(json.dumps(values["edits"])) > MOST_BYTES // 4:
            values["edits"] = None  # the page then says to rerun into the same folder
        data = json.dumps(values, ensure_ascii=False, separators=(",", ":"))
        page = template.render(
            title=values["title"],
            style=_asset("report.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            data=data.replace("<", "\\u003c").replace("{{", "{\\u007b"),
        )
        share = 0.95 * MOST_BYTES / len(page.encode())
        if share >= 0.95 or room == (1, 1, 1):
            return page
        # Reviews go first, since a sample of them serves nearly as well.
        rest = share if len(json.dumps(values["held"])) < len(data) / 2 or room.reviews == 1 else 1
        room = Room(
            *(max(int(n * part), 1) for n, part in zip(room, (rest, rest, share), strict=True))
        )
