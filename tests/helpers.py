import csv
import json
import os
import re
import string
import subprocess
import sys
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
DEMO = ROOT / "tests" / "fixtures" / "synthetic-reviews.csv"  # like the demo, from templates
FIXTURES = ROOT / "tests" / "fixtures"

# A value for every field of Config that is not its default; but `loss` has only one name.
OTHER_SETTINGS = {
    "seed": 3, "precision": "bfloat16", "finder": "tagger", "tagger": "mine", "tagger_budget": 9,
    "vectors": "windows", "encoder": "other", "adapter": "", "word_vectors": "encoder",
    "word_dim": 6, "fine_tune": True, "mentions_per_phrase": 3, "mention_budget": 40, "window": 5,
    "rare_window": 1, "composer": "max", "sharpness": 1.0, "context_weight": 0.5,
    "phrase_weight": 0.4, "span_weight": 0.3, "spelling_weight": 0.2, "standardise": False,
    "hidden": (5,), "residual": False, "output_dim": 4, "dropout": 0.1, "pairs": "wordnet",
    "eta": 0.2, "correction_weight": 2.0, "loss": "logistic", "batch_loss": "triplet",
    "threshold": 2.0, "beta": 3.0, "regularisation": 0.01, "optimizer": "adam",
    "learning_rate": 0.02, "steps": 2, "batch_size": 8, "pooling": "joined", "neighbours": 2,
    "start": "random", "tree_cost": "fit",
}  # fmt: skip


def write_tiny_encoder(folder, seed=0, width=16):
    from safetensors.numpy import save_file
    from tokenizers import BertWordPieceTokenizer

    letters = string.ascii_lowercase + string.digits
    words = sorted(set(re.findall(r"[a-z]{2,}", DEMO.read_text("utf-8").lower())))
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *string.punctuation, *words]
    vocabulary += [f"##{letter}" for letter in letters]
    folder.mkdir(exist_ok=True)
    tokenizer = BertWordPieceTokenizer({token: i for i, token in enumerate(vocabulary)})
    tokenizer.save(str(folder / "tokenizer.json"))
    random, weights = np.random.default_rng(seed), {}
    for name, rows in (("word", len(vocabulary)), ("position", 128), ("token_type", 2)):
        scale = 1 if name == "word" else 0.1
        weights[f"embeddings.{name}_embeddings.weight"] = random.normal(0, scale, (rows, width))
    shapes = {f"attention.self.{name}": (width, width) for name in ("query", "key", "value")}
    shapes |= {"attention.output.dense": (width, width), "intermediate.dense": (2 * width, width)}
    for name, shape in (shapes | {"output.dense": (width, 2 * width)}).items():
        weights[f"encoder.layer.0.{name}.weight"] = random.normal(0, 0.2, shape)
        weights[f"encoder.layer.0.{name}.bias"] = random.normal(0, 0.1, shape[0])
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        weights[f"{name}.LayerNorm.weight"] = np.ones(width)
        weights[f"{name}.LayerNorm.bias"] = np.zeros(width)
    save_file({k: v.astype(np.float32) for k, v in weights.items()}, folder / "model.safetensors")
    config = {"model_type": "bert", "hidden_size": width, "num_attention_heads": 2}
    config |= {"num_hidden_layers": 1, "max_position_embeddings": 128}
    (folder / "config.json").write_text(json.dumps(config), "utf-8")
    return folder


def write_csv(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def reviews_of(data, **reading):
    from addml.corpus.columns import Reading
    from addml.corpus.reviews import read_reviews
    from addml.corpus.sources import open_sources

    return read_reviews(open_sources(data, Reading(**reading)), Reading(**reading))


def read(data, listed=None, **reading):
    from addml.opinions.records import Search
    from addml.recipes.rules.finder import RuleFinder

    return RuleFinder(reviews_of(data, **reading)).mentions(Search(listed))


def found(mentions):
    return [text[start:end] for text, start, end in mentions.spans]


def unseen_domains():
    from addml.research.synthetic import parse_marked
    from addml.tagger.labels import Domain

    _, *sections = (FIXTURES / "unseen-sentences.txt").read_text("utf-8").split("\n# ")
    listed = (section.strip().splitlines() for section in sections)
    return [Domain(name, list(map(parse_marked, lines))) for name, *lines in listed]


def write_released_weights(folder):
    """A tagger and a metric in files of their first format, from the model that holds a copy."""
    from safetensors.numpy import load_file, save_file

    model = FIXTURES / "format-2" / "model"
    described = json.loads((model / "model.json").read_bytes())
    arrays = load_file(model / "arrays.safetensors")
    for kind, part in (("tagger", "tagger"), ("metric", "adapter")):
        own = {k.partition("/")[2]: x for k, x in arrays.items() if k.startswith(f"{part}/")}
        about = {"format": 1} | {k: described[part][k] for k in ("kind", "base", "settings")}
        save_file(own, folder / f"{kind}.safetensors", {"addml": json.dumps(about)})
    return folder


def group_of(rows):
    return {row["phrase"]: row["group"] for row in rows}


def spread_phrase(result):
    """A phrase with mentions outside its group, which is a topic and has a commoner phrase."""
    groups = group_of(result.groups)
    phrases = result._analysis.mentions.phrases
    commonest = {groups[phrase]: phrase for phrase in reversed(phrases)}
    strays = {
        m["phrase"].lower() for m in result.mentions if groups[m["phrase"].lower()] != m["group"]
    }
    fitting = strays - set(commonest.values())
    return next(p for p in phrases if p in fitting and groups[p] not in ("overall", "other"))


def python(*arguments, check=True, cwd=ROOT, **environment):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=280,
    )
    assert not check or done.returncode == 0, done.stderr[-3000:]
    return done


def random_arrays(phrases=6, each=3, tokens=5, width=4, seed=0):
    from addml.metric import MentionArrays

    random, count = np.random.default_rng(seed), phrases * each
    context = random.integers(30, size=(count, tokens), dtype=np.int32)
    context[::2, -1] = -1
    return MentionArrays(
        table=random.normal(size=(30, width)).astype(np.float32),
        context=context,
        in_span=np.broadcast_to(np.arange(tokens) == 1, context.shape).copy(),
        phrase_index=np.repeat(np.arange(phrases, dtype=np.int32), each),
        phrase_tokens=random.integers(30, size=(phrases, 2), dtype=np.int32),
        spelling=random.normal(size=(phrases, 3)).astype(np.float32),
    )


def random_pairs(config, arrays):
    from addml.metric import PairWeights, sample_pairs

    same = np.eye(len(arrays.phrase_tokens))
    weights = PairWeights(same, 1 - same)
    return sample_pairs(weights, arrays.phrase_index, config.steps, config.batch_size, config.seed)


def random_fit(config, arrays, **options):
    """A metric trained to pair each phrase with itself."""
    from addml.metric import PairWeights
    from addml.recipes.windows.fitting import fit
    from addml.recipes.windows.inference import initial_metric
    from addml.recipes.windows.records import Features

    same = np.eye(len(arrays.phrase_tokens))
    start, features = initial_metric(config, arrays), Features([], arrays, [])
    return fit(start, features, PairWeights(same, 1 - same), **options)


def flat(params):
    import jax

    return np.concatenate([np.ravel(leaf) for leaf in jax.tree.leaves(params)])


def check_tree(root, phrases):
    """Every phrase once; every node named, and with two children or phrases of its own."""
    seen, names, stack, deepest = [], [], [(root, 0)], 0
    while stack:
        node, depth = stack.pop()
        assert node["name"] and (node.get("phrases") or len(node["children"]) >= 2)
        seen += node.get("phrases", [])
        names.append(node["name"])
        stack += [(child, depth + 1) for child in node.get("children", [])]
        deepest = max(deepest, depth)
    assert sorted(seen) == sorted(phrases) and len(set(names)) == len(names)
    return deepest
