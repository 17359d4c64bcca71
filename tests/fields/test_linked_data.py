"""JSON-LD says one thing in many forms."""

import json

import pytest

from famex_scrapy import extract
from tests import sites

ANN = {"@type": "Person", "name": "Ann Reed"}
DATED = {"@type": "Article", "datePublished": "2026-03-04"}
BOOK = {"type": "Book", "datePublished": "1999-01-01", "author": "Bo Lund"}
TWO_NAMES = [{"@value": "安·里德", "@language": "zh"}, {"@value": "Ann Reed", "@language": "en-GB"}]


@pytest.mark.parametrize(
    "data",
    [
        [BOOK, {"type": "Article", "datePublished": "2026-03-04", "author": ANN}],
        DATED | {"author": {"name": TWO_NAMES}},
        DATED | {"author": {"name": {"zh": "安·里德", "en": "Ann Reed"}}},
        DATED | {"author": {"@list": [ANN]}},
        DATED | {"author": {"@type": "Role", "roleName": "lead", "author": ANN}},
        DATED | {"author": {"@id": "#ann"}, "publisher": {"founder": ANN | {"@id": "#ann"}}},
        DATED | {"author": {"id": "#ann"}, "@graph": [BOOK, ANN | {"id": "#ann"}]},
        {
            "@type": "WebSite",
            "mainEntity": {"@id": "#a"},
            "hasPart": DATED | {"@id": "#a", "author": ANN},
        },
    ],
    ids=[
        "alias",
        "languages",
        "language map",
        "list",
        "role",
        "nested id",
        "beside a graph",
        "main entity",
    ],
)
def test_each_form_gives_the_articles_own_author_and_date(data):
    head = f'<html lang="en"><script type="application/ld+json">{json.dumps(data)}</script>'
    (item,) = extract([("https://a.example/1", f"{head}<h1>Harbour</h1><p>{sites.body(1)}")])
    assert (item["author"], item["published"]) == ("Ann Reed", "2026-03-04")
