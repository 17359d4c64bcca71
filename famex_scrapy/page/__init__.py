"""One page: parsing, blocks, navbar, metadata, rendering. Only here is the parser named."""
