"""Run the manual's recipe for Ray Data on a local cluster, beside one process on the same files.

python -m benchmarks.cluster CORPUS/duplicates RAY_PYTHON

RAY_PYTHON is the Python of an environment with what the recipe names.
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

from pyarrow.parquet import read_table

from benchmarks.corpus import read_folder
from benchmarks.speed import write_warc
from tests.servers import Redis
from tests.test_docs import SCRIPTS, examples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("python", type=Path)
    arguments = parser.parse_args()
    pages = [(p["url"], p["html"]) for file in read_folder(arguments.folder).values() for p in file]
    (recipe,) = examples("docs/recipes.md", "python3")
    with tempfile.TemporaryDirectory() as name:
        folder, famex = Path(name), SCRIPTS / "famex"
        archives = [folder / f"{number}.warc.gz" for number in range(4)]
        for number, path in enumerate(archives):  # each host is spread over all files
            write_warc(path, pages[number :: len(archives)])
        redis = Redis(folder)
        runs = {
            "one": [famex, "extract", "-q", *archives, "-o", folder / "one/all.parquet"],
            "ray": [arguments.python, "-c", recipe, famex, redis.url, folder / "ray", *archives],
        }
        try:
            for run, command in runs.items():
                start = time.monotonic()
                subprocess.run(command, check=True)
                seconds, rows = time.monotonic() - start, read_table(folder / run).to_pylist()
                copies = sum(bool(row["duplicate_of"]) for row in rows)
                print(f"{run}: {len(rows)} of {len(pages)} pages, {copies} copies, {seconds:.0f} s")
        finally:
            redis.stop()


if __name__ == "__main__":
    main()
