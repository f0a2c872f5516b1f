"""Download the public sources, and build the labelled sets in --data from them.

python -m launch.prepare
python -m launch.prepare --sets restaurants --semeval restaurants=train.xml,test.xml

The groups of the crd-* sets, in crd-groups.json beside this file, are model-labelled.
"""

import json
import shutil
import tempfile
from pathlib import Path

import nltk
from absl import flags

from addml.errors import InputError
from addml.research import sources
from launch import catalogue, harness
from launch.harness import FLAGS
from launch.tables import Row

flags.DEFINE_string("tbod", "", "The taxonomy-based opinion dataset: a folder or a tar archive.")
flags.DEFINE_multi_string("semeval", [], "NAME=FILE,FILE: a set made of SemEval-2016 XML files.")
flags.DEFINE_string("mirror", "", "An address that has the archives, in place of their own.")


def semeval_files() -> dict[str, list[Path]]:
    pairs = (given.partition("=")[::2] for given in FLAGS.semeval)
    return {name: list(map(Path, files.split(","))) for name, files in pairs}


def read_source(name: str, downloads: Path) -> sources.Source:
    """From the files at hand if there are any, and else from a download."""
    if files := semeval_files().get(name):
        return sources.semeval(files)
    if name.startswith("crd-"):
        groups = json.loads(Path(__file__).with_name("crd-groups.json").read_text("utf-8"))
        copies = (Path(folder, "corpora", catalogue.HU_LIU) for folder in nltk.data.path)
        archive = next(filter(Path.is_file, copies), None)
        archive = archive or catalogue.download(catalogue.HU_LIU, downloads, FLAGS.mirror)
        return sources.hu_liu(archive, domain := name.removeprefix("crd-"), groups[domain])
    archive = FLAGS.tbod or catalogue.download(catalogue.TBOD, downloads, FLAGS.mirror)
    return sources.taxonomy_based(Path(archive), name)


def build(name: str, scratch: Path) -> Row:
    """A download that makes another set than the catalogue's is refused. One's own files may."""
    counts = sources.write_set(draft := scratch / name, read_source(name, scratch))
    is_own = name in semeval_files() or (FLAGS.tbod and not name.startswith("crd-"))
    if catalogue.differs(draft) and not is_own:
        raise InputError(
            f"{name} came out with the checksum {catalogue.set_checksum(draft)}, not "
            f"{catalogue.CHECKSUMS[name]}, so its source has changed. Nothing of it was kept."
        )
    shutil.copytree(draft, Path(FLAGS.data, name), dirs_exist_ok=True)
    return {
        "set": name,
        **dict(zip(("mentions", "phrases", "groups"), counts, strict=True)),
        "checksum": catalogue.set_checksum(draft),
        "in the catalogue": name in catalogue.CHECKSUMS and not catalogue.differs(draft),
    }


def main() -> None:
    known = list(dict.fromkeys([*harness.PAPER_SETS, *semeval_files()]))
    if unknown := set(FLAGS.sets) - set(known):
        raise InputError(f"There is no source of {sorted(unknown)}. Add --semeval, or use {known}.")
    with tempfile.TemporaryDirectory() as scratch:
        names = FLAGS.sets or known[: 1 if FLAGS.quick else None]
        harness.publish([build(name, Path(scratch)) for name in names])


if __name__ == "__main__":
    harness.run(main)
