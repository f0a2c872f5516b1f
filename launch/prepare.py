"""Build the labelled sets in --data from their public sources. See docs/credits.md for those.

python -m launch.prepare --tbod tbod.tar.gz --semeval restaurants=train.xml,test.xml

The groups of the crd-* sets, in crd-groups.json beside this file, are model-labelled.
"""

import functools
import json
from collections.abc import Callable
from pathlib import Path

from absl import flags

from addml.errors import InputError
from addml.research import sources
from launch import harness
from launch.harness import FLAGS

flags.DEFINE_string("tbod", "", "The taxonomy-based opinion dataset: a folder or a tar archive.")
flags.DEFINE_multi_string("semeval", [], "NAME=FILE,FILE: a set made of SemEval-2016 XML files.")


def main() -> None:
    groups = json.loads(Path(__file__).with_name("crd-groups.json").read_text("utf-8"))
    makers: dict[str, Callable[[], sources.Source]] = {
        f"crd-{domain}": functools.partial(sources.hu_liu, domain, groups[domain])
        for domain in groups
    }
    for domain in ("headphones", "hotels") if FLAGS.tbod else ():
        makers[domain] = functools.partial(sources.taxonomy_based, Path(FLAGS.tbod), domain)
    for name, _, files in (given.partition("=") for given in FLAGS.semeval):
        makers[name] = functools.partial(sources.semeval, [Path(file) for file in files.split(",")])
    if unknown := set(FLAGS.sets) - set(makers):
        raise InputError(f"No source was given for {sorted(unknown)}. Add --tbod or --semeval.")
    header, rows = ["set", "mentions", "phrases", "groups"], []
    for name in FLAGS.sets or list(makers)[: 1 if FLAGS.quick else None]:
        rows.append([name, *sources.write_set(Path(FLAGS.data, name), makers[name]())])
    harness.publish([dict(zip(header, row, strict=True)) for row in rows])


if __name__ == "__main__":
    harness.run(main)
