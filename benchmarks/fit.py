"""Refit the shipped weights on a labelled corpus.

python -m benchmarks.fit CORPUS [MODEL...]
"""

import argparse
import tempfile
from pathlib import Path

import famex_scrapy.learning
from benchmarks import models
from benchmarks.accuracy import show
from benchmarks.corpus import read_sites
from benchmarks.validation import ALL_FOLDERS, cross_validate

WEIGHTS = Path(famex_scrapy.learning.__file__).parent / "weights"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help=f"holds the folders {', '.join(ALL_FOLDERS)}")
    parser.add_argument("models", nargs="*", help="write only these, such as confidence_template")
    arguments = parser.parse_args()
    sites = read_sites(arguments.corpus, ALL_FOLDERS)
    # `confidence` must be fitted on results for sites that the other weights did not see.
    with tempfile.TemporaryDirectory() as folder:
        examples, results = cross_validate(sites, Path(folder))
    show(results)
    models.fit(
        [r for r in examples if r.model in arguments.models or not arguments.models], WEIGHTS
    )


if __name__ == "__main__":
    main()
