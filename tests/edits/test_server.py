"""`--llm` against a mock of OpenAI's chat protocol, on loopback."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.helpers import DEMO, read_csv, snapshot

KEY = "key-for-the-mock"


def completion(text, finish_reason="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}}
    return 200, {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": "mock",
        "choices": [choice | {"finish_reason": finish_reason}],
    }


def error(status, message, code=None):
    return status, {"error": {"message": message, "type": "error", "param": None, "code": code}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        if (reply := self.server.replies.pop(0)) is None:
            self.server.is_over.wait(30)
            return
        content = json.dumps(reply[1]).encode()
        self.send_response(reply[0])
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.requests, mock.replies, mock.is_over = [], [], threading.Event()
        threading.Thread(target=mock.serve_forever, args=(0.01,)).start()
        yield mock
        mock.is_over.set()
        mock.shutdown()


@pytest.fixture
def group(server, command, tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("ADDML_LLM_KEY", KEY)

    def run(*flags, port=server.server_port):
        llm = "--llm", tmp_path.name, "--llm-url", f"http://127.0.0.1:{port}/v1"
        own = "--out", tmp_path / "run", "--encoder", tiny, "--finder=rules"
        status, printed, said = command("group", DEMO, *own, *llm, *flags)
        assert status == 0 and KEY not in printed + said
        assert not any(KEY.encode() in content for content in snapshot(tmp_path).values())
        return said

    return run


@pytest.fixture(scope="module")
def answer(fitted):
    rows = (f"{row['phrase']} | Taught {row['group']} |" for row in fitted.groups_)
    return "\n".join(["phrase | group | parent", *rows])


def test_one_request_teaches_and_a_rerun_needs_no_server(
    group, server, answer, fitted, command, tiny, tmp_path
):
    server.replies = [completion(answer)]
    assert "Sending" in group()
    ((path, authorization, body),) = server.requests
    assert (path, authorization) == ("/v1/chat/completions", f"Bearer {KEY}")
    message = {"role": "user", "content": fitted.result_.question()}
    assert body == {"model": tmp_path.name, "messages": [message], "temperature": 0}
    taught = read_csv(tmp_path / "run" / "groups.csv")
    assert all(row["group"].startswith("Taught ") for row in taught)

    assert "nothing is sent" in group() and len(server.requests) == 1
    flags = "--encoder", tiny, "--finder=rules", "--edits", tmp_path / "run" / "llm-edits.csv"
    assert command("group", DEMO, "--out", tmp_path / "again", *flags)[0] == 0
    assert command("apply", tmp_path / "run", DEMO, "--out", tmp_path / "applied")[0] == 0
    for name in ("run", "again", "applied"):
        assert read_csv(tmp_path / name / "groups.csv") == taught


@pytest.mark.parametrize(
    ("reply", "mend"),
    [
        (error(401, f"Incorrect API key provided: {KEY}", "invalid_api_key"), "ADDML_LLM_KEY"),
        (error(429, "Rate limit reached", "rate_limit_exceeded"), "Wait and rerun"),
        (error(400, "The maximum context length is 4096", "context_length_exceeded"), "16,000"),
        (error(404, "No such model", "model_not_found"), "Check the model's name"),
        (error(500, f"It broke on {KEY}"), "the server's log"),
        (error(307, "Moved"), "--llm-url"),
        ((200, {"hello": "world"}), "no chat completion"),
        (completion("As a small model, I like turtles."), "set aside"),
        (None, "--llm-timeout"),
    ],
)
def test_a_failure_names_the_mend_and_the_result_is_written(
    reply, mend, group, server, fitted, tmp_path
):
    server.replies = [reply]
    assert mend in group("--llm-timeout", 600 if reply else 0.2) and len(server.requests) == 1
    written = [row["group"] for row in read_csv(tmp_path / "run" / "groups.csv")]
    assert written == [row["group"] for row in fitted.groups_]


def test_a_refused_connection(group):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        assert "Start the server" in group(port=unheard.getsockname()[1])


def test_an_answer_cut_short_is_used_but_asked_for_again(group, server, answer):
    refusal = error(400, "Unsupported value: 'temperature'", "unsupported_value")
    server.replies = [refusal, completion(answer[:-9], "length"), completion(answer)]
    assert "cut short" in group("--llm-no-sentences")
    assert "cut short" not in group("--llm-no-sentences")
    assert " :: " not in server.requests[0][2]["messages"][0]["content"]
    assert "temperature" not in server.requests[1][2]


def test_there_is_no_default_address(command, tmp_path):
    status, _, said = command("group", DEMO, "--out", tmp_path, "--llm", "any")
    assert status == 2 and "no default" in said
