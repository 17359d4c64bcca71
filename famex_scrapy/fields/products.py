"""Read the price, the currency and the availability on a page that is about one product."""

import re
import unicodedata
from copy import copy

from famex_scrapy.fields.lines import marked_near
from famex_scrapy.fields.linked_data import LinkedData
from famex_scrapy.page.parser import Element
from famex_scrapy.page.text import tidy
from famex_scrapy.page.tree import Tree
from famex_scrapy.vocabulary import CART, PRICE_MARKS

_AMOUNT = re.compile(r"\d{1,3}(?:[.,'’ \xa0\u202f]\d{3}(?!\d))+(?:[.,]\d\d?)?|\d+(?:[.,]\d\d?)?")
_CENTS = re.compile(r"^\d\d$")
_DECIMALS = re.compile(r"[.,](\d\d?)$")
# "$", "¥" and "kr" stand for several currencies, so they mark a price but name none.
_SIGNS = """€:EUR £:GBP US$:USD R$:BRL A$:AUD CA$:CAD HK$:HKD NT$:TWD ₹:INR ₩:KRW 원:KRW ₽:RUB ₴:UAH
zł:PLN Kč:CZK ₺:TRY ₫:VND ฿:THB ₪:ILS 円:JPY Rp:IDR RMB:CNY $: ¥: ￥: 元: kr: руб:"""
_CURRENCIES = dict(pair.split(":") for pair in _SIGNS.split())
_CODES = "USD|EUR|GBP|CHF|CNY|JPY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RUB|BYN|INR|BRL|MXN|ZAR|AED"
_CURRENCY = re.compile("|".join([_CODES, *map(re.escape, _CURRENCIES)]))
_FORMER_PRICES = (
    "del,s,strike,[class*=old i],[class*=was-],[class*=compare i],[class*=original i],"
    "[class*=strike i],[class*=market i],[class*=saving i],[hidden],script,.screen-reader-text"
)
# Seeking these in the source is much quicker than the selectors.
_SIGNS_OF_MARKS = ("rice", "reis", "prix", "preco", "precio")
_CART = re.compile(CART, re.I)
_STOCK = {"[class*=out-of-stock],[class*=sold-out]": "OutOfStock", "[class*=in-stock]": "InStock"}
# More prices than these, equally near to the headline, are those of several products.
_MOST_PRICES = 3
_LONGEST_PRICE_LINE = 80


def product_facts(tree: Tree, headline: Element | None) -> dict[str, str]:
    """What the page states for machines comes first. It may lack the currency or the stock."""
    facts = _stated(tree)
    if "price" not in facts and headline and any(map(tree.html.__contains__, _SIGNS_OF_MARKS)):
        facts = _shown(tree, headline) | facts
    return facts if facts.get("price", "").strip("0.") else {}  # 0 stands for "on request"


def _stated(tree: Tree) -> dict[str, str]:
    has_product = any("Product" in text for text in tree.json_ld)
    meta, offer = tree.meta, LinkedData(tree).offer() if has_product else {}
    stock = offer.get("availability") or meta.get("product:availability", "")
    price = (
        offer.get("price") or meta.get("product:price:amount") or meta.get("og:price:amount", "")
    )
    currency = offer.get("priceCurrency") or meta.get("product:price:currency")
    return _given(
        # A machine's "1.299" has a decimal point, and a person's a separator of thousands.
        price=price if re.fullmatch(r"\d{1,12}(?:\.\d{1,6})?", price) else _number(price),
        currency=(currency or meta.get("og:price:currency", "")).upper()[:3],
        availability=stock.rpartition("/")[2][:40],
    )


def _shown(tree: Tree, headline: Element) -> dict[str, str]:
    """Take the price that shares most wrappers with the headline, unless it is on a card."""
    above = list(headline.ancestors)
    prices: dict[object, list[tuple[Element, str]]] = {}
    for mark in marked_near(headline, tree, PRICE_MARKS):
        card = mark.closest(f"a[href],li:has(a[href]),{_FORMER_PRICES}")
        if (card is None or card in above) and (text := _price_line(mark)):
            area = next(element for element in mark.ancestors if element in above)
            if all(other not in set(mark.ancestors) for other, _ in prices.get(area, ())):
                prices.setdefault(area, []).append((mark, text))
    nearest, found = next(iter(prices.items()), (None, []))
    if not isinstance(nearest, Element) or len(found) > _MOST_PRICES:
        return {}
    controls = nearest.select("button,input[type=submit],form,a[class]")[:40]
    can_buy = any(_CART.search(control.html[:400]) for control in controls)
    if not (can_buy or nearest == above[0] or headline.closest("[itemtype$=Product]")):
        return {}
    sign = _CURRENCY.search(text := found[0][1])
    currency = _CURRENCIES.get(sign[0], sign[0]) if sign else ""
    stock = next((name for marks, name in _STOCK.items() if nearest.select_one(marks)), "")
    return _given(
        price=_number(text),
        currency=_in_microdata(nearest, "priceCurrency") or currency,
        availability=_in_microdata(nearest, "availability") or stock,
    )


def _in_microdata(area: Element, name: str) -> str:
    stated = area.select_one(f"[itemprop={name}]")
    value = stated and (stated.attr("content") or stated.attr("href"))
    return (value or "").rpartition("/")[2][:40]


def _price_line(mark: Element) -> str:
    """Return its text without the former price, if it has an amount and a currency's sign."""
    if mark.attr("itemprop") == "price" and (content := mark.attr("content")):
        return content
    shown = copy(mark).remove(_FORMER_PRICES)
    for cents in shown.select("sup"):
        cents.text = _CENTS.sub(r".\g<0>", unicodedata.normalize("NFKC", cents.text))
    text = " ".join(shown.text.split())
    is_price = _CURRENCY.search(text) or mark.attr("itemprop") == "price"
    return (
        text if is_price and len(text) <= _LONGEST_PRICE_LINE and _number(text).strip("0.") else ""
    )


def _number(text: str) -> str:
    """Make "1299.50" of "1.299,50 €"."""
    if not (amount := _AMOUNT.search(text[:_LONGEST_PRICE_LINE])):
        return ""
    whole, *decimals = _DECIMALS.split(amount[0])
    return ".".join([str(int(re.sub(r"\D", "", whole))), *decimals[:1]])


def _given(**facts: str) -> dict[str, str]:
    return {name: tidy(value) for name, value in facts.items() if value}
