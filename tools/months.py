"""Write months.json and date_forms.json in famex_scrapy/fields/ from Babel's Unicode CLDR.

python tools/months.py
"""

import json
import re
from collections import defaultdict

from babel import Locale, localedata
from babel.dates import tokenize_pattern

from famex_scrapy.fields.months import FORMS_FILE, NAMES_FILE, month_key

names = defaultdict(
    lambda: {width: [set() for _ in range(12)] for width in ("wide", "abbreviated")}
)
forms, month_first = {"{d} {M} {y}"}, set()  # for the months whose names are several words
# The reader's general spellings cover these: nothing but spaces, dots and commas between the parts.
GENERAL = re.compile(
    r"\{d\}\.? (?:de )?\{M\},? (?:del? )?\{y\}.*|\{M\} \{d\},? \{y\}|\{y\}\.? \{M\} \{d\}\.?"
)


def long_form(locale):
    era = locale.eras["abbreviated"][1]
    tokens = tokenize_pattern(locale.date_formats["long"].pattern)
    parts = [v if kind == "chars" else era if v[0] == "G" else f"{{{v[0]}}}" for kind, v in tokens]
    form = " ".join("".join(parts).split())
    has_name = any(kind == "field" and v[0] == "M" and v[1] > 2 for kind, v in tokens)
    return form[form.index("{") : form.rindex("}") + 1] if has_name else None


for identifier in localedata.locale_identifiers():
    locale = Locale.parse(identifier)
    if len(language := {"fil": "tl"}.get(locale.language, locale.language)) != 2:
        continue
    if (form := long_form(locale)) and not GENERAL.fullmatch(form):
        forms.add(form)
    # Bare "en" says nothing. For a few small languages the CLDR has a default rather than a custom.
    is_known = identifier.startswith(("en_", "es_", "fil"))
    if is_known and locale.date_formats["short"].pattern.startswith("M"):
        tag = identifier.lower().replace("_", "-")
        month_first |= {tag, tag.replace("fil", "tl")}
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
data = {"long": sorted(forms), "month_first": sorted(month_first)}
FORMS_FILE.write_text(json.dumps(data, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
