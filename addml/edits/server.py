"""A model behind a server that speaks OpenAI's chat protocol."""

import importlib.util
import os
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from addml.edits.answer import Answer, parse_answer
from addml.edits.question import Question
from addml.errors import InputError
from addml.progress import log

KEY_VARIABLES = ("ADDML_LLM_KEY", "OPENAI_API_KEY")

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_CONNECT_SECONDS = 10
_CONTEXT_WORDS = ("context", "too long", "too large", "too many tokens")
_WIDEN_CONTEXT = (
    "Give the model a context of 16,000 tokens (llama.cpp: -c; Ollama: OLLAMA_CONTEXT_LENGTH), "
    "or shorten the question with --llm-no-sentences."
)


class NoAnswerError(Exception):
    """The model could not be asked. The message names the cause and the mend."""


@dataclass(frozen=True)
class Server:
    model: str
    url: str
    timeout: float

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
            raise InputError(
                f"Give --llm-url an address alone, and put any key in {KEY_VARIABLES[0]}."
            )
        if not importlib.util.find_spec("openai"):
            raise InputError('--llm needs a client. In a clone of addml: pip install ".[llm]"')

    def ask(self, question: Question) -> Answer:
        """Say what is sent, send it, and read the reply."""
        import openai

        log.warning(
            "Sending %s phrases, their groups and %s short quotations from the reviews (about %s "
            "tokens) to %s at %s",
            *(f"{count:,}" for count in (question.phrases, question.uses, question.tokens)),
            self.model,
            self.url,
        )
        key = next(filter(None, (os.environ.get(name, "").strip() for name in KEY_VARIABLES)), "")
        if not (key.isascii() and key.isprintable()):
            raise NoAnswerError(f"The key has a stray character. Set {KEY_VARIABLES[0]} again.")
        try:
            reply = self._complete(question.text, key)
            choice = reply.choices[0]
            answer = parse_answer(choice.message.content or "", choice.finish_reason == "length")
        except openai.APIError as error:
            raise NoAnswerError(self._explain(error, key)) from None
        except (AttributeError, IndexError, TypeError, ValueError):
            raise NoAnswerError(
                f"The reply of {self.url} is no chat completion. Check --llm-url, which usually "
                "ends in /v1."
            ) from None
        # Ollama cuts a long question without a word.
        read = getattr(reply.usage, "prompt_tokens", None)
        if answer.is_cut_short or (isinstance(read, int) and 0 < read < question.tokens / 2):
            log.warning("Warning: the server cut the question or its answer. %s", _WIDEN_CONTEXT)
        return answer

    def _complete(self, question: str, key: str) -> Any:
        import openai

        # The text goes to this address alone: it follows no redirect, nor a proxy if it is local.
        is_local = urlsplit(self.url).hostname in _THIS_MACHINE
        transport = openai.DefaultHttpxClient(follow_redirects=False, trust_env=not is_local)
        with openai.OpenAI(
            base_url=self.url.rstrip("/").removesuffix("/chat/completions"),
            api_key=key or "none",
            timeout=openai.Timeout(self.timeout, connect=min(self.timeout, _CONNECT_SECONDS)),
            max_retries=0,
            http_client=transport,
        ) as client:
            request: Any = {
                "model": self.model,
                "messages": [{"role": "user", "content": question}],
            }
            try:
                return client.chat.completions.create(**request, temperature=0)
            except openai.BadRequestError as error:
                if "temperature" not in error.message:  # reasoning models refuse to have one
                    raise
                return client.chat.completions.create(**request)

    def _explain(self, error: Exception, key: str) -> str:
        import openai

        if isinstance(error, openai.APITimeoutError):
            return (
                f"{self.url} timed out. Raise --llm-timeout from {self.timeout:g} seconds, or "
                "choose a faster model."
            )
        if not isinstance(error, openai.APIStatusError):
            return f"Cannot connect to {self.url}. Start the server, or correct --llm-url."
        status = error.status_code
        if status in (401, 403):  # their messages may quote part of the key
            return f"The server refused the key ({status}). Put a valid one in {KEY_VARIABLES[0]}."
        said = error.message.replace(key, "(key)") if key else error.message
        if status == 429:
            mend = "That is its rate limit or your quota. Wait and rerun, or raise the limit."
        elif status == 413 or any(word in said.lower() for word in _CONTEXT_WORDS):
            mend = f"Its context is too small. {_WIDEN_CONTEXT}"
        elif status < 500:
            mend = "Check the model's name, and --llm-url, which usually ends in /v1."
        else:
            mend = "Look at the server's log, and rerun."
        return f"The server answered {status} ({' '.join(said.split())[:200]}). {mend}"
