"""Write famex_scrapy/metadata/months.json from the Unicode CLDR, as Babel ships it.

python tools/months.py
"""

import json
from collections import defaultdict

from babel import Locale, localedata

from famex_scrapy.fields.months import NAMES_FILE, month_key

names = defaultdict(
    lambda: {width: [set() for _ in range(12)] for width in ("wide", "abbreviated")}
)
for identifier in localedata.locale_identifiers():
    locale = Locale.parse(identifier)
    if len(language := {"fil": "tl"}.get(locale.language, locale.language)) != 2:
        continue
    for width, months in names[language].items():
        for context in ("format", "stand-alone"):
            for number, name in locale.months[context][width].items():
                if not any(map(str.isdigit, name)):
                    months[number - 1].add(month_key(name))

lines = [
    f'"{language}": '
    + json.dumps(
        [["|".join(sorted(month)) for month in months] for months in widths.values()],
        ensure_ascii=False,
    )
    for language, widths in sorted(names.items())
]
NAMES_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
