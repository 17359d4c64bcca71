import json
import subprocess
import sys

FAMEX = [sys.executable, "-m", "famex_scrapy"]


def famex(*arguments, **options):
    return subprocess.run(
        [*FAMEX, *map(str, arguments)], capture_output=True, timeout=90, check=False, **options
    )


def items_of(output):
    return [json.loads(line) for line in output.splitlines()]
