"""The flags of the scripts that train a tagger or its head: the data, and `TaggerSettings`."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from absl import flags

from addml.config import Config
from addml.encoder import Encoder, load_encoder
from addml.errors import InputError
from addml.tagger.labels import Domain
from addml.tagger.settings import TaggerSettings
from addml.tagger.weights import Weights
from launch.harness import FLAGS

HERE = Path(__file__).parent
SETTINGS = set(vars(TaggerSettings()))
_QUICK = {"steps": 4, "rows": 4}
_QUICK_DOMAINS, _QUICK_SENTENCES = 3, 60

FLAGS.set_default("data", "data/train")
flags.DEFINE_list("hold_out", [], "Domains that are not trained on, but scored.")
flags.DEFINE_string("init", "", "Weights to go on from: 'shipped', or an earlier workdir.")
flags.DEFINE_string("offsets", str(HERE / "labels"), "More labels, as offsets; '' for none.")
for _name in sorted(SETTINGS - set(FLAGS)):
    flags.DEFINE_string(_name, None, "A field of TaggerSettings.")


def refuse_all_but(used: Collection[str]) -> None:
    """No flag is taken and then ignored."""
    unused = {"sets", *vars(Config()), *SETTINGS} - {"encoder", *used}
    if idle := sorted(name for name in unused if FLAGS[name].present):
        raise InputError(f"--{idle[0]} does not bear on this training. Leave it out.")


def base_encoder(usual: str, start: Weights | None) -> Encoder:
    """That of --encoder, or the usual one. The weights to start from must fit it."""
    encoder = load_encoder(FLAGS.encoder or usual, "auto")
    if start and not encoder.source.fits(start.base):
        raise InputError(f"--init was trained on {start.base.name}. Give that as --encoder.")
    return encoder


def adjust(settings: TaggerSettings) -> TaggerSettings:
    """Settings with --quick and the field flags applied."""
    changes = dict(_QUICK) if FLAGS.quick else {}
    for name, default in vars(TaggerSettings()).items():
        if (text := FLAGS[name].value) is not None:
            try:
                changes[name] = type(default)(text)
            except ValueError as error:
                raise InputError(
                    f"Cannot read --{name}={text}. Write it like {default}."
                ) from error
    return replace(settings, **changes)  # type: ignore[arg-type]


def few_if_quick(domains: Sequence[Domain]) -> list[Domain]:
    """To prepare every sentence would take minutes."""
    if not FLAGS.quick:
        return list(domains)
    return [
        replace(domain, sentences=[s for s in domain.sentences if s.labels][:_QUICK_SENTENCES])
        for domain in domains[:_QUICK_DOMAINS]
    ]
