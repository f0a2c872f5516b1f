"""What is given as edits: a person's tables, and answers saved from a chat."""

import os
from pathlib import Path
from typing import Any

from addml.corpus.formats import text_lines
from addml.edits.answer import Answer, is_answer, parse_answer
from addml.edits.table import Edits, read_edits


def read_corrections(given: Any) -> tuple[Edits, list[Answer]]:
    """The person's edits, of which later ones overrule earlier ones, and the answers."""
    is_list = isinstance(given, list | tuple) and all(
        isinstance(x, str | os.PathLike) for x in given
    )
    edits, answers = Edits(), []
    for source in given if is_list else [given]:
        if isinstance(source, str) and "\n" in source:
            answers.append(parse_answer(source))
        elif isinstance(source, str | os.PathLike) and is_answer(lines := text_lines(Path(source))):
            answers.append(parse_answer("".join(lines)))
        else:
            edits = edits.overruled_by(read_edits(source))
    return edits, answers
