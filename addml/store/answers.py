"""A teacher that asks a server each question once."""

import json
from collections.abc import Callable

from addml.arrays import digest
from addml.edits.answer import Answer, Row
from addml.edits.question import Question
from addml.edits.server import Server
from addml.edits.teacher import Teacher
from addml.edits.vetting import Vetted
from addml.progress import log
from addml.store import cache


class CachedTeacher(Teacher):
    """An answer that was set aside or cut short is not kept, so that a rerun tries again."""

    def consult(self, question: Question, check: Callable[[Answer], Vetted]) -> Vetted:
        if not isinstance(server := self.model, Server):
            return super().consult(question, check)
        entry = cache.entry(digest(["answer", server.model, server.url, question.text]))
        if kept := entry.load():
            log.info("%s has answered this question before; nothing is sent", server.model)
            return check(Answer([Row(*row) for row in json.loads(bytes(kept["rows"]))]))
        answer = server.ask(question)
        vetted = check(answer)
        if vetted.edits and not answer.is_cut_short:
            entry.save({"rows": json.dumps(answer.rows).encode()})
        return vetted
