"""What is learned is stored as named entries: JSON with a checksum."""

import json
from typing import Any

from xxhash import xxh32_hexdigest

# What reading an entry raises if it is not as it was written.
DAMAGE = (AttributeError, LookupError, TypeError, ValueError)


def encoded(value: Any) -> str:
    """With a checksum, since a changed byte in a selector would still be valid JSON."""
    text = json.dumps(value)
    return f"{text}\n{xxh32_hexdigest(text.encode())}"


def decoded(stored: str) -> Any:
    text, _, checksum = stored.partition("\n")  # the oldest entries have none
    if checksum and checksum != xxh32_hexdigest(text.encode()):
        raise ValueError("wrong checksum")
    return json.loads(text)
