"""`--llm` against a mock of OpenAI's chat protocol, on loopback."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from addml.edits.prompts import count_tokens
from addml.edits.question import PhraseQuestion
from addml.edits.server import NoAnswerError, Server
from addml.edits.table import Edits
from addml.topics.taxonomy import Taxonomy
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
        self.server.requests.append((self.path, self.headers, body))
        replies = self.server.replies  # the last one stands for all later requests
        if (reply := replies.pop(0) if len(replies) > 1 else replies[0]) is None:
            self.server.is_over.wait(30)
            return
        reply = reply(body["messages"][0]["content"]) if callable(reply) else reply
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
def answer(by_rules):
    rows = (f"{row['phrase']} | Taught {row['group']} |" for row in by_rules.groups_)
    return "\n".join(["phrase | group | parent", *rows])


def test_one_request_teaches_and_a_rerun_needs_no_server(
    group, server, answer, by_rules, command, tiny, tmp_path
):
    server.replies = [completion(answer)]
    assert "Sending" in group()
    ((path, headers, body),) = server.requests
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    message = {"role": "user", "content": by_rules.result_.question()}
    assert 1000 < body.pop("max_tokens") < 4096
    assert body == {"model": tmp_path.name, "messages": [message]}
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
        (error(400, "The maximum context length is 4096", "context_length_exceeded"), "4,096"),
        (error(402, "Payment required"), "no credit"),
        ((200, error(200, "Slow down", 429)[1]), "Wait and rerun"),
        ((200, {"error": "The model crashed"}), "The model crashed"),
        (error(404, "No such model", "model_not_found"), "Check the model's name"),
        (error(500, f"It broke on {KEY}"), "the server's log"),
        (error(307, "Moved"), "--llm-url"),
        ((200, {"hello": "world"}), "no chat completion"),
        (completion("As a small model, I like turtles."), "set aside"),
        (None, "--llm-timeout"),
    ],
)
def test_a_failure_names_the_mend_and_the_result_is_written(
    reply, mend, group, server, by_rules, tmp_path
):
    server.replies = [reply]
    assert mend in group("--llm-timeout", 600 if reply else 0.2) and len(server.requests) == 1
    written = [row["group"] for row in read_csv(tmp_path / "run" / "groups.csv")]
    assert written == [row["group"] for row in by_rules.groups_]


def test_a_refused_connection(group):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        assert "Start the server" in group(port=unheard.getsockname()[1])


@pytest.mark.parametrize("finish_reason", ["length", "content_filter", None])
def test_an_incomplete_answer_is_used_but_asked_for_again(finish_reason, group, server, answer):
    server.replies = [completion(answer[:-9], finish_reason), completion(answer)]
    assert "cut short" in group("--llm-no-sentences")
    assert "cut short" not in group("--llm-no-sentences") and len(server.requests) == 2
    assert " :: " not in server.requests[0][2]["messages"][0]["content"]


def test_the_answer_to_a_cut_question_is_not_kept(group, server, answer):
    server.replies = [(200, completion(answer)[1] | {"usage": {"prompt_tokens": 100}})]
    assert "cut the question" in group()
    assert "nothing is sent" not in group() and len(server.requests) == 2


@pytest.fixture
def client(server):
    return Server("mock", f"http://127.0.0.1:{server.server_port}/v1", float("inf"))


def test_a_reasoning_model_gets_its_own_limit_and_room_and_may_answer_in_parts(client, server):
    parts = [{"type": "thinking", "thinking": "Hm."}, *({"type": "text", "text": x} for x in "ab")]
    refusal = error(400, "Use 'max_completion_tokens' instead.", "unsupported_parameter")
    server.replies = [refusal, completion(None, "length"), completion(parts)]
    assert client.ask("Which?") == ("ab", True)
    assert [body.get("max_completion_tokens", 0) > 4096 for *_, body in server.requests] == [
        False,
        False,
        True,
    ]


def test_openais_key_and_headers_go_to_no_other_host(client, server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "X-Team: secret")
    monkeypatch.delenv("ADDML_LLM_KEY", raising=False)
    server.replies = [completion("")]
    client.ask("Which?")
    assert "secret" not in str(server.requests[0][1])
    assert Server("any", "https://api.openai.com/v1", 1)._key() == "X-Team: secret"
    for url in ("http://api.openai.com/v1", "https://api.openai.com.example.org/v1"):
        assert Server("any", url, 1)._key() == ""


@pytest.mark.parametrize("scheme", ["http", "socks5"])
def test_no_proxy_gets_plain_text(scheme, client, server, monkeypatch):
    monkeypatch.setattr("addml.edits.server._THIS_MACHINE", ())
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        for name in ("http_proxy", "https_proxy", "all_proxy"):
            monkeypatch.setenv(name, f"{scheme}://127.0.0.1:{unheard.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        server.replies = [completion("Direct")]
        assert client.ask("Which?").text == "Direct"
        with pytest.raises(NoAnswerError, match="or the proxy"):
            Server("mock", client.url.replace("http:", "https:"), 5).ask("Which?")


def test_each_part_of_a_long_question_fits_a_small_context_with_its_answer(hub):
    from addml.encoder import Encoder

    group_of = {f"phrase number {i}": f"group {i % 30}" for i in range(400)}
    seen = Taxonomy(dict.fromkeys(group_of.values(), "all") | {"all": ""}, group_of)
    uses = [(f"We all found that the {x} was odd, 24/7", 22, 22 + len(x)) for x in group_of]
    question = PhraseQuestion.of(seen, dict.fromkeys(group_of, 1), uses)
    named = Edits(group_of)
    some = question.next_request(question.phrases, named)
    text = question.text(some, named) + "".join(f"\n{x} | group 10 | A heading" for x in some)
    tokens = sum(len(line) - 1 for line in Encoder(hub()).tokens(text.splitlines()))
    assert 50 < len(some) < 400 and tokens < 4096 and "Earlier parts got" in text


def coded(question):
    lines = question.partition("<data>\n")[2].partition("\n</data>")[0].splitlines()
    rows = (f"{line.split()[0]} | {line.split()[-1]} | Read | negative |" for line in lines)
    return completion("\n".join(["id | phrase | group | sentiment | issue", *rows]))


def test_sentences_are_sent_in_batches_and_a_rerun_goes_on_after_a_failure(group, server, tmp_path):
    def sentences_read():
        rows = read_csv(tmp_path / "run" / "mentions.csv")
        return len({row["sentence"].lower().strip(".!") for row in rows if row["group"] == "Read"})

    server.replies = [coded, error(500, "It broke"), coded]
    said = group("--llm-read", 100)
    assert "Sending 100 whole sentences" in said and "goes on from there" in said
    assert 20 < sentences_read() < 100
    assert "Warning" not in group("--llm-read", 100) and sentences_read() == 100
    questions = [body["messages"][0]["content"] for *_, body in server.requests]
    assert len(questions) == len(set(questions)) + 1 and "\n- Read" in questions[-1]
    assert all(
        count_tokens(x) + body["max_tokens"] <= 4096
        for x, (*_, body) in zip(questions, server.requests, strict=True)
    )


def test_there_is_no_default_address(command, tmp_path):
    status, _, said = command("group", DEMO, "--out", tmp_path, "--llm", "any")
    assert status == 2 and "no default" in said
