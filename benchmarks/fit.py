"""Refit the shipped weights on a labelled corpus.

python -m benchmarks.fit CORPUS
"""

import argparse
import tempfile
from pathlib import Path

import famex_scrapy.template.learning
from benchmarks import models
from benchmarks.accuracy import show
from benchmarks.corpus import read_sites
from benchmarks.examples import FOLDER_WEIGHTS
from benchmarks.validation import cross_validate

WEIGHTS = Path(famex_scrapy.template.learning.__file__).parent / "weights"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help=f"holds the folders {', '.join(FOLDER_WEIGHTS)}")
    sites = read_sites(parser.parse_args().corpus, FOLDER_WEIGHTS)
    # `confidence` must be fitted on results for sites that the other weights did not see.
    with tempfile.TemporaryDirectory() as folder:
        examples, results = cross_validate(sites, Path(folder))
    show(results)
    models.fit(examples, WEIGHTS)


if __name__ == "__main__":
    main()
