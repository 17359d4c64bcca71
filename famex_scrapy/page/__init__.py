"""One page: parsing, cleaning, blocks, navbar and URLs. Only here is the parser imported."""
