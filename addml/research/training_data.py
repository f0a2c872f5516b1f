"""All that a tagger is trained on: labelled sets, and the project's own labels and sentences."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from addml.errors import InputError, some
from addml.opinions.language import is_english
from addml.research.labelled import read_domains
from addml.research.synthetic import fill_templates, read_written
from addml.research.taxonomies import read_taxonomies
from addml.tagger.labels import Domain
from addml.tagger.training import TrainingData

_TAXONOMIES = "taxonomies.txt"
_PER_TAXONOMY = 250  # sentences
_MOST_LOOSE = 2500  # sentences of one set; training would not draw more
_COPIES_OF_OTHER_LANGUAGES = 3  # they are few, and would seldom be drawn


def read_training_data(
    data: Path | None,
    offsets: Path | None,
    synthetic: Path | None,
    hold_out: Collection[str],
    multilingual: bool = False,
    seed: int = 0,
) -> tuple[TrainingData, list[Domain]]:
    """The data to train on, and the domains that are held out.

    Args:
        data: an `opinions.tsv`, or a folder of them that may have its own `taxonomies.txt`.
        offsets: a folder of further labels for those domains.
        synthetic: a folder with `english/`, `other-languages/`, `templates.txt` and
            `taxonomies.txt`.
        hold_out: the names of some domains. Synthetic data under those names is left out too.
        multilingual: whether to keep the synthetic sentences in other languages, and how much.
        seed: of the templates.
    """
    domains = read_domains(data, offsets) if data else []
    written = read_written(synthetic / "english") if synthetic else []
    # A synthetic domain can be held out too, where no real one has its name.
    by_name = {domain.name: domain for domain in [*written, *domains]}
    if unknown := sorted(set(hold_out) - set(by_name)):
        names = some([domain.name for domain in domains or written], 50)
        raise InputError(f"There is no domain {some(unknown)} to hold out. Choose from {names}.")
    real = [_thinned(domain) for domain in domains if domain.name not in hold_out]
    written = [domain for domain in written if domain.name not in hold_out]
    if domains and not real:
        raise InputError("Every domain is held out. Leave one to train on.")
    foreign = [domain for domain in real if not _is_english(domain)]
    if multilingual:
        real += foreign * (_COPIES_OF_OTHER_LANGUAGES - 1)
    elif len(foreign) < len(real):
        real = [domain for domain in real if _is_english(domain)]

    templated = []
    if synthetic:
        if multilingual:
            others = read_written(synthetic / "other-languages")  # each named like gyms-de
            others = [x for x in others if x.name.rpartition("-")[0] not in hold_out]
            written += others * _COPIES_OF_OTHER_LANGUAGES
        folder = data if data and (data / _TAXONOMIES).is_file() else synthetic
        every = read_taxonomies(folder / _TAXONOMIES).items()
        taxonomies = {name: x for name, x in every if name.replace(" ", "-") not in hold_out}
        templated = fill_templates(synthetic / "templates.txt", taxonomies, _PER_TAXONOMY, seed)
    return TrainingData(real, written, templated), [by_name[name] for name in sorted({*hold_out})]


def _thinned(domain: Domain) -> Domain:
    step = 1 if domain.exact else len(domain.sentences) // _MOST_LOOSE + 1
    return replace(domain, sentences=domain.sentences[::step])


def _is_english(domain: Domain) -> bool:
    return is_english(" ".join(sentence.text for sentence in domain.sentences[:50]))
