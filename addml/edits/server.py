"""A model behind a server that speaks OpenAI's chat protocol."""

import math
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from addml.edits.prompts import CONTEXT_TOKENS, count_tokens
from addml.errors import InputError
from addml.progress import log

if TYPE_CHECKING:
    import requests

KEY_VARIABLE = "ADDML_LLM_KEY"

_OPENAI = "api.openai.com"
_OPENAI_HEADERS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_CONNECT_SECONDS = 10
_LONGEST_WAIT = 7 * 24 * 3600  # seconds; a socket refuses a far longer one
_LEAST_REPLY, _REASONED_REPLY = 512, 16_000  # tokens
_CONTEXT_WORDS = ("context", "too long", "too large", "too many tokens")
_WIDEN_CONTEXT = (
    f"Give the model a context of {CONTEXT_TOKENS:,} tokens, or {_REASONED_REPLY:,} more if it "
    "reasons (llama.cpp: -c; Ollama: OLLAMA_CONTEXT_LENGTH)."
)


class NoAnswerError(Exception):
    """The model could not be asked. The message names the cause and the mend."""


class Reply(NamedTuple):
    text: str
    is_complete: bool = True  # whether the whole question was read, and the whole answer written


@dataclass
class Server:
    """It learns from its first replies how the server wants to be asked."""

    model: str
    url: str
    timeout: float
    _limit_name: str = "max_tokens"
    _reasons: bool = False

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_address = False
        if not is_address:
            raise InputError(
                "Give --llm-url the server's address, such as http://localhost:11434/v1 for "
                "Ollama. There is no default."
            )
        if parts.username or parts.query:
            raise InputError(f"Give --llm-url an address alone, and put any key in {KEY_VARIABLE}.")
        if math.isnan(self.timeout) or self.timeout <= 0:
            raise InputError("Give --llm-timeout a number of seconds above 0.")
        if self._is_openai:
            self._limit_name = "max_completion_tokens"

    def ask(self, question: str) -> Reply:
        """Send the question, and read the reply."""
        asked = count_tokens(question)
        limit = _REASONED_REPLY if self._reasons else max(CONTEXT_TOKENS - asked, _LEAST_REPLY)
        body = self._complete(question, limit)
        try:
            choice, usage = body["choices"][0], body.get("usage") or {}
            message, finish = choice["message"], choice.get("finish_reason")
            text, read = _text_of(message.get("content")), usage.get("prompt_tokens")
        except (AttributeError, LookupError, TypeError):
            raise NoAnswerError(
                f"The reply of {self.url} is no chat completion. Check --llm-url, which usually "
                "ends in /v1."
            ) from None
        if finish == "length" and not self._reasons and _has_reasoned(text, message, usage):
            self._reasons = True
            return self.ask(question)
        # Ollama cuts a long question without a word, to its context or to half of it.
        is_cut = isinstance(read, int) and (
            0 < read < asked / 2.5 or read >= CONTEXT_TOKENS - 1 > read - 2
        )
        if is_cut or finish == "length":
            log.warning("Warning: the server cut the question or its answer. %s", _WIDEN_CONTEXT)
        elif finish != "stop":
            log.warning("Warning: the answer is incomplete; it ended with %.40r.", finish)
        return Reply(text, finish == "stop" and not is_cut)

    @property
    def _is_openai(self) -> bool:
        return urlsplit(self.url)[:2] in (("https", _OPENAI), ("https", f"{_OPENAI}:443"))

    def _key(self) -> str:
        """OpenAI's key goes to OpenAI alone."""
        names = [KEY_VARIABLE, *["OPENAI_API_KEY"] * self._is_openai]
        key = next(filter(None, (os.environ.get(name, "").strip() for name in names)), "")
        if not (key.isascii() and key.isprintable()):
            raise NoAnswerError(f"The key has a stray character. Set {KEY_VARIABLE} again.")
        return key

    def _complete(self, question: str, limit: int) -> Any:
        """The reply's JSON."""
        messages = [{"role": "user", "content": question}]
        response = self._post({"model": self.model, "messages": messages, self._limit_name: limit})
        try:
            body = response.json()
        except ValueError:
            body = response.text
        error = body.get("error") if isinstance(body, dict) else None
        if response.status_code == 200 and not error:
            return body
        said = str(error.get("message", error) if isinstance(error, dict) else error or body)
        if self._limit_name == "max_tokens" and "max_completion_tokens" in said:
            self._limit_name = "max_completion_tokens"
            return self._complete(question, limit)
        code = str(error.get("code")) if isinstance(error, dict) else ""
        is_inside = response.status_code == 200 and code.isdecimal()
        raise NoAnswerError(
            self._explain(int(code[:3]) if is_inside else response.status_code, said)
        )

    def _post(self, request: dict[str, Any]) -> "requests.Response":
        """The text reaches this address alone: no redirect is followed, and proxies tunnel."""
        import requests

        def authorise(prepared: requests.PreparedRequest) -> requests.PreparedRequest:
            prepared.headers.update({name: value for name, value in headers.items() if value})
            return prepared

        headers = {"Authorization": (key := self._key()) and f"Bearer {key}"}
        if self._is_openai:
            headers |= {name: os.environ.get(x, "") for name, x in _OPENAI_HEADERS.items()}
        address = self.url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        parts, wait = urlsplit(self.url), min(self.timeout, _LONGEST_WAIT)
        try:
            with requests.Session() as session:
                session.trust_env = parts.scheme == "https" and parts.hostname not in _THIS_MACHINE
                timeout = min(wait, _CONNECT_SECONDS), wait
                return session.post(
                    address, json=request, auth=authorise, timeout=timeout, allow_redirects=False
                )
        except requests.ReadTimeout:
            raise NoAnswerError(
                f"{self.url} timed out. Raise --llm-timeout from {self.timeout:g} seconds, or "
                "choose a faster model."
            ) from None
        except (OSError, ValueError) as error:
            raise NoAnswerError(
                f"Cannot connect to {self.url} ({type(error).__name__}). Start the server, or "
                "correct --llm-url or the proxy."
            ) from None

    def _explain(self, status: int, said: str) -> str:
        if status in (401, 403):  # their messages may quote part of the key
            return f"The server refused the key ({status}). Put a valid one in {KEY_VARIABLE}."
        if key := self._key():
            said = said.replace(key, "(key)")
        if status == 402:
            mend = "The account has no credit. Add some, and rerun."
        elif status == 429:
            mend = "That is its rate limit or your quota. Wait and rerun, or raise the limit."
        elif status == 413 or any(word in said.lower() for word in _CONTEXT_WORDS):
            mend = f"Its context is too small. {_WIDEN_CONTEXT}"
        elif 300 <= status < 500:
            mend = "Check the model's name, and --llm-url, which usually ends in /v1."
        else:
            mend = "Look at the server's log, and rerun."
        return f"The server answered {status} ({' '.join(said.split())[:200]}). {mend}"


def _text_of(content: Any) -> str:
    """A message's content is a text, a list of parts, or nothing."""
    if content is None or isinstance(content, str):
        return content or ""
    parts = ({"text": part} if isinstance(part, str) else part for part in content)
    return "".join(part["text"] for part in parts if part.get("type", "text") == "text")


def _has_reasoned(text: str, message: dict[str, Any], usage: dict[str, Any]) -> bool:
    details = usage.get("completion_tokens_details") or {}
    is_apart = message.get("reasoning") or message.get("reasoning_content")
    return bool(is_apart or details.get("reasoning_tokens") or "think>" in text or "|" not in text)
