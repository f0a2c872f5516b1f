"""A teacher that asks a server each question once, so that a rerun goes on where one failed."""

import json
from collections.abc import Callable

from addml.arrays import digest
from addml.edits.answer import Answer, CodeRow, PhraseRow
from addml.edits.server import Server
from addml.edits.teacher import Teacher
from addml.progress import log
from addml.store import cache


class CachedTeacher(Teacher):
    """An answer that is useless or incomplete is not kept, so that a rerun tries again."""

    def consult(self, question: str, is_useful: Callable[[Answer], bool]) -> Answer:
        if not isinstance(server := self.model, Server):
            return super().consult(question, is_useful)
        entry = cache.entry(digest(["answered", server.model, server.url, question]))
        if kept := entry.load():
            log.info("%s has answered this question before; nothing is sent", server.model)
            rows, codes = json.loads(bytes(kept["rows"]))
            return Answer([PhraseRow(*row) for row in rows], [CodeRow(*row) for row in codes])
        answer = super().consult(question, is_useful)
        if is_useful(answer) and not answer.is_cut_short:
            entry.save({"rows": json.dumps([answer.rows, answer.codes]).encode()})
        return answer
