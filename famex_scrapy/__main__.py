"""`python -m famex_scrapy` is the `famex` command."""

from famex_scrapy.cli import main

main(prog_name="famex")
