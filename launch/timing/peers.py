"""The peers' side: `python peers.py JOB FILE` prints its seconds.

It runs in the peers' own environment, and imports nothing from this project.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def bertopic(file: Path) -> float:
    """Topics and their hierarchy. The caller times the whole process."""
    from bertopic import BERTopic

    sentences, start = json.loads(file.read_bytes()), time.perf_counter()
    BERTopic(embedding_model=ENCODER).fit(sentences).hierarchical_topics(sentences)
    return time.perf_counter() - start


def _after_warm_up(encode: Any, file: Path) -> float:
    sentences = json.loads(file.read_bytes())
    encode([*sentences[: len(sentences) // 10], max(sentences, key=len)])
    start = time.perf_counter()
    encode(sentences)
    return time.perf_counter() - start


def transformers(file: Path, precision: str) -> float:
    """On a GPU with batches of 256 sentences, since its default of 32 leaves the card idle."""
    import torch
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(ENCODER).to(getattr(torch, precision))
    size = 256 if torch.cuda.is_available() else 32
    return _after_warm_up(lambda sentences: model.encode(sentences, batch_size=size), file)


def onnx(file: Path) -> float:
    """Batches of 32 sentences, sorted by their number of tokens so that little is padding."""
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    session = onnxruntime.InferenceSession(
        hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    )
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)

    def encode(sentences: list[str]) -> np.ndarray:
        texts, vectors = (
            sorted((text.ids for text in tokenizer.encode_batch(sentences)), key=len),
            [],
        )
        for batch in (texts[i : i + 32] for i in range(0, len(texts), 32)):
            ids = np.array([text + [0] * (len(batch[-1]) - len(text)) for text in batch])
            mask = (ids > 0).astype(np.int64)
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            vectors.append(
                (session.run(None, inputs)[0] * mask[..., None]).sum(1) / mask.sum(1)[:, None]
            )
        return np.concatenate(vectors)

    return _after_warm_up(encode, file)


def pytorch(file: Path) -> float:
    """The paper's network, loss and optimiser in eager mode, on the same arrays and pairs."""
    import torch
    from torch import nn

    device = "cuda" if torch.cuda.is_available() else "cpu"
    data = {name: torch.from_numpy(array).to(device) for name, array in np.load(file).items()}
    table, width = data["table"], data["table"].shape[1]
    hidden = [nn.Linear(2 * width, 200), nn.Tanh(), nn.Dropout(0.5), nn.Linear(200, 100), nn.Tanh()]
    mlp = nn.Sequential(*hidden, nn.Dropout(0.5), nn.Linear(100, 50), nn.Tanh()).to(device)
    w_a = nn.Parameter(torch.randn(2, width, device=device) * 0.05)
    optimizer = torch.optim.SGD(
        [{"params": mlp.parameters(), "weight_decay": 0.002}, {"params": [w_a]}], 0.03
    )

    def step(i: int) -> None:
        which = torch.cat([data["left"][i], data["right"][i]])
        context, rows = data["context"][which], data["phrase_tokens"][data["phrase_index"][which]]
        words, present = (
            nn.functional.embedding(context.clamp(min=0), table),
            (rows >= 0)[..., None],
        )
        phrase = (table[rows] * present).sum(1) / present.sum(1).clamp(min=1)
        scores = (words @ w_a[0] + (phrase @ w_a[1])[:, None]).masked_fill(context < 0, -1e9)
        a, b = mlp(torch.cat([(scores.softmax(1)[:, None] @ words)[:, 0], phrase], 1)).chunk(2)
        omega = 1 - data["label"][i] * (3 - (a - b).square().sum(1))
        optimizer.zero_grad()
        (nn.functional.softplus(omega, beta=2).mean() / 2).backward()
        optimizer.step()

    for i in range(10):
        step(i)
    start = time.perf_counter()
    for i in range(len(data["label"])):
        step(i)
    w_a.sum().item()  # waits for an accelerator
    return time.perf_counter() - start


if __name__ == "__main__":
    jobs: dict[str, Any] = {job.__name__: job for job in (bertopic, transformers, onnx, pytorch)}
    print(jobs[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:]))
