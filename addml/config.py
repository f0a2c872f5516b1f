"""Recipes: every choice that shapes the learned metric, in one frozen record."""

import dataclasses
import math
import numbers
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from addml.errors import InputError

SHIPPED = "shipped"
"""In place of a path: the weights that come with addml."""

MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_CHOICES = {
    "finder": ("auto", "tagger", "rules"),
    "vectors": ("auto", "windows"),
    "composer": ("attention", "literal", "cnn", "mean", "min", "max"),
    "loss": ("logistic",),
    "batch_loss": ("", "triplet", "contrastive"),
    "pairs": ("mined", "wordnet"),
    "optimizer": ("adam", "sgd"),
    "pooling": ("mean", "joined"),
    "precision": ("auto", "float32", "bfloat16"),
    "start": ("auto", "ward", "linkage", "random"),
    "tree_cost": ("readable", "fit", "paper"),
}
CODE_FIELDS = ("composer", "loss", "batch_loss", "pairs", "optimizer", "tree_cost")
"""The fields that also take a user's own function or module."""
_POSITIVE = ("word_dim", "mentions_per_phrase", "mention_budget", "window", "output_dim", "beta")


@dataclass(frozen=True, kw_only=True)
class Config:
    """One recipe. The defaults are the `default` recipe; vary it with `dataclasses.replace`."""

    seed: int = 0
    precision: str = "auto"
    """Of the encoder's dense products: "float32", or "bfloat16", which is up to twice as fast.
    "auto" is bfloat16 where the hardware has it. Sums and all else stay float32."""

    # Opinions
    finder: str = "auto"
    """What finds and judges opinions: the "tagger", or the "rules" and a linear model. "auto" is
    the tagger, except with word vectors, or where no tagger knows marked phrases' language."""
    tagger: str = SHIPPED
    """The tagger's weights: those that come with addml, or what `launch.pretrain` wrote."""
    tagger_budget: int = 0
    """0 reads every review. Above 0, the tagger reads a random sample of whole reviews with at most
    this many distinct sentences, and the others are in no share."""

    # Vectors
    vectors: str = "auto"
    """"auto" takes each mention's vector from the tagger's head, and trains nothing. "windows"
    trains a metric on the input, by the settings from `word_vectors` to `pooling`; a change to any
    of those, or an empty `adapter`, asks for it too."""
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    """A Hugging Face name or a folder."""
    adapter: str = SHIPPED
    """The pretrained metric: the tagger's own, where it fits the encoder; the file of other
    weights; or empty for none."""

    # Windows
    word_vectors: str = ""
    """Empty for the encoder's token states. Else one vector a word, from "encoder", from "corpus"
    (GloVe trained on the input), or from the file at this path."""
    word_dim: int = 200
    """Width of word vectors from the encoder or the corpus."""
    fine_tune: bool = False
    """Whether training changes the word vectors."""
    mentions_per_phrase: int = 16
    mention_budget: int = 2000
    """The commonest phrases, up to half this many, share this many mentions. Others have one."""
    window: int = 16
    """Words of context on each side of a mention."""
    rare_window: int = 2
    """The same for the phrases outside that budget; 0 gives them `window` too."""

    # The network
    composer: str | Callable[..., Any] = "attention"
    """How context words become one vector: a name, or your own Flax module."""
    sharpness: float = 2.0
    """How strongly attention favours words like the phrase before any training."""
    context_weight: float = 0.7
    phrase_weight: float = 0.6
    span_weight: float = 1.0
    spelling_weight: float = 0.3
    """The four views that are concatenated. A weight of 0 leaves one out."""
    standardise: bool = True
    """Whether each view is normalised, centred and scaled before it is weighted."""
    hidden: tuple[int, ...] = (256,)
    """Widths of the tanh layers. With none, the metric is linear (Eq. 3)."""
    residual: bool = True
    """Whether the MLP adds to its input, starting as the identity, and its output is normalised."""
    output_dim: int = 50
    """Width of the output, where the MLP is not residual."""
    dropout: float = 0.0

    # Training
    pairs: str | Callable[..., Any] = "mined"
    """"mined" from the phrases' neighbours, the paper's "wordnet", or your own function from the
    phrases' (vectors, texts) to their (positive, negative) weights."""
    eta: float = 0.3
    """η: phrases whose Jiang-Conrath similarity is below it are negatives."""
    correction_weight: float = 30.0
    """How many found pairs one pair from a person's edits is worth."""
    loss: str | Callable[..., Any] = "logistic"
    """Eq. 14, or your own function of (squared distance, label, config)."""
    batch_loss: str | Callable[..., Any] = ""
    """In place of `loss`, one over all pairs of a batch: "triplet", "contrastive", or your own
    function of (vectors, positive, negative)."""
    threshold: float = 12.0
    """t of Eq. 13."""
    beta: float = 1.0
    """β of Eq. 14."""
    regularisation: float = 0.0
    """λ of Eq. 14."""
    optimizer: str | Callable[..., Any] = "sgd"
    """"sgd", "adam", or a function from the learning rate to an optax optimiser."""
    learning_rate: float = 0.005
    steps: int = 100
    batch_size: int = 64
    """Pairs in a step, half of them positive."""
    pooling: str = "mean"
    """A phrase's vector is the "mean" over its mentions, or that of its sentences "joined"."""

    # Grouping
    neighbours: int = 5
    """Each vector is smoothed towards this many nearest phrases before grouping."""
    start: str = "auto"
    """k-means starts from a cut of "ward"'s linkage, and both weigh phrases by their mentions; or
    from a cut of average "linkage"; or at "random" (k-means++). For phrases, "auto" is Ward's
    with the pretrained metric, and average linkage otherwise. Mentions then use no k-means."""
    tree_cost: str | Callable[..., Any] = "readable"
    """What chooses the tree: `hierarchy`'s "readable", "fit" or "paper" cost, or your own."""

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            value = _plain(field.name, getattr(self, field.name), type(field.default))
            _check(field.name, value)
            object.__setattr__(self, field.name, value)
        if self.seed >= 2**32 or self.dropout >= 1 or self.batch_size < 2 or 0 in self.hidden:
            raise InputError("Keep seed < 2**32, dropout < 1, batch_size >= 2 and hidden above 0.")
        if not any(self.weights.values()):
            raise InputError("Every view has the weight 0. Give at least one a weight.")
        if self.fine_tune and not self.word_vectors:
            raise InputError("fine_tune changes word vectors. Set word_vectors too.")
        if self.finder == "rules" and self.tagger != SHIPPED:
            raise InputError("The rules use no tagger. Leave out the tagger, or the finder.")
        if self.word_vectors and self.adapter not in ("", SHIPPED):
            raise InputError("An adapter changes token states, not word vectors. Leave one out.")
        if self.batch_loss and callable(self.loss):
            raise InputError("batch_loss takes the place of loss. Give only one of them.")

    @property
    def code(self) -> dict[str, str]:
        """The fields that hold a user's own code, each with that code's name."""
        given = {name: getattr(self, name) for name in CODE_FIELDS}
        return {name: _name_of(value) for name, value in given.items() if callable(value)}

    @property
    def weights(self) -> dict[str, float]:
        """Each view's weight, in the order of concatenation."""
        return {v: getattr(self, f"{v}_weight") for v in ("context", "phrase", "span", "spelling")}

    @property
    def asks_for_windows(self) -> bool:
        """Whether a setting would have no effect on the vectors of the tagger's head."""
        names = [field.name for field in dataclasses.fields(self)]
        own = names[names.index("word_vectors") : names.index("pooling") + 1]
        changed = {name for name in own if getattr(self, name) != getattr(Config, name)}
        changed -= set() if self.steps else {"steps"}  # the head trains nothing either
        return bool(changed) or not self.adapter or self.vectors == "windows"

    @property
    def needs_encoder(self) -> bool:
        return self.word_vectors in ("", "encoder")


def whole_number(name: str, value: Any, least: int = 0) -> int:
    """3, 3.0 or NumPy's 3 as Python's."""
    if not isinstance(value, numbers.Real) or not float(value).is_integer() or value < least:
        raise InputError(f"{name} is {value!r}. Give a whole number from {least} up.")
    return int(float(value))


def _plain(name: str, value: Any, kind: type) -> Any:
    """A setting in the type of its default, so that JSON can hold it."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if callable(value):
        return value
    if kind is int:
        return whole_number(name, value)
    if kind is tuple:
        return tuple(
            whole_number(name, x) for x in (value if isinstance(value, Iterable) else [value])
        )
    if kind is str and (value is None or isinstance(value, str | os.PathLike)):
        return os.fspath(value or "")
    if kind is float and isinstance(value, numbers.Real) and math.isfinite(value):
        return float(value)
    if kind is bool and value in (True, False):
        return bool(value)
    wanted = {str: "a name or a path", float: "a finite number", bool: "True or False"}[kind]
    raise InputError(f"{name} is {value!r}. Give {wanted}.")


def _check(name: str, value: object) -> None:
    if callable(value):
        if name not in CODE_FIELDS:
            raise InputError(f"{name} cannot be a function. Only {', '.join(CODE_FIELDS)} can.")
    elif name in _CHOICES and value not in _CHOICES[name]:
        choices = ", ".join(filter(None, _CHOICES[name]))
        raise InputError(f"{name} is {value!r}. Choose from {choices}.")
    elif isinstance(value, int | float) and not (value > 0 if name in _POSITIVE else value >= 0):
        raise InputError(f"{name} is {value}. Give a number above 0.")


def _name_of(code: object) -> str:
    code = getattr(code, "func", code)  # of a functools.partial
    return getattr(code, "__qualname__", type(code).__qualname__)


_DEFAULT = Config()
RECIPES = {
    "default": _DEFAULT,
    "untrained": replace(_DEFAULT, adapter="", steps=0),
    "paper": Config(
        precision="float32",
        word_vectors="encoder",
        mentions_per_phrase=2000,
        mention_budget=200_000,
        window=24,
        rare_window=0,
        composer="literal",
        sharpness=0.0,
        context_weight=1.0,
        phrase_weight=1.0,
        span_weight=0.0,
        spelling_weight=0.0,
        standardise=False,
        hidden=(200, 100),
        residual=False,
        dropout=0.5,
        pairs="wordnet",
        regularisation=0.002,
        threshold=3.0,
        beta=2.0,
        correction_weight=1.0,
        learning_rate=0.03,
        steps=400,
        pooling="joined",
        neighbours=0,
        start="random",
    ),
}


def resolve(recipe: "str | Config", **changes: Any) -> Config:
    """A recipe, or the one of that name, with the changes that are not None."""
    if not isinstance(recipe, Config) and str(recipe) not in RECIPES:
        raise InputError(f"There is no recipe {recipe!r}. Choose from {', '.join(RECIPES)}.")
    config = recipe if isinstance(recipe, Config) else RECIPES[recipe]
    return replace(config, **{name: value for name, value in changes.items() if value is not None})


def parse_settings(settings: list[str]) -> dict[str, Any]:
    """["steps=50", "hidden=64,32"] as typed values for `resolve`."""
    defaults, parsed = dataclasses.asdict(_DEFAULT), {}
    for setting in settings:
        name, _, text = setting.partition("=")
        if (name := name.replace("-", "_")) not in defaults:
            raise InputError(f"There is no setting {name!r}. Choose from {', '.join(defaults)}.")
        kind = type(defaults[name])
        readers: dict[type, Callable[[str], Any]] = {
            bool: lambda word: bool(("false", "true").index(word.lower())),
            tuple: lambda words: tuple(int(word) for word in words.split(",") if word),
        }
        try:
            parsed[name] = readers.get(kind, kind)(text)
        except ValueError as error:
            example = str(defaults[name]).strip("(),").lower()
            raise InputError(f"Cannot read {setting!r}. Write it like {name}={example}.") from error
    return parsed
