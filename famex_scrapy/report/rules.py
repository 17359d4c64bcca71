"""Show a template to people: each of its rules, and the settings entry that does the same."""

from famex_scrapy.template.template import Template

Entry = dict[str, str | list[str]]


def rules_of(template: Template) -> dict[str, list[str]]:
    rules = {
        "body": list(map(_for_parsel, [template.body, *template.extras])),
        "dropped from it": list(map(_for_parsel, template.drop)),
        "trimmed at its edges": sorted(template.edge_lines | (template.edge_shapes or set())),
        "set aside": list(map(_for_parsel, template.asides)),
        "headline": [_for_parsel(template.headline or "")],
        "cut from the title": sorted(template.site_names),
        "date": [_for_parsel(template.date or "")],
        "sources": sorted(template.sources or ()),
        "credits": list(map(_for_parsel, template.bylines)),
        "properties": list(map(_for_parsel, template.property_boxes)),
        "their labels": sorted(template.labels),
    }
    return {name: values for name, values in rules.items() if any(values)}


def settings_entry(template: Template) -> Entry:
    """Return a host's value for FAMEX_SELECTORS. A template's drops are relative, and its not."""
    containers = [template.body, *template.extras]
    entry: Entry = {
        "body": _for_parsel(", ".join(containers)),
        "drop": list(map(_for_parsel, template.drop_selectors)),
        "title": _for_parsel(template.headline or ""),
        "published": _for_parsel(template.date or ""),
    }
    return {key: value for key, value in entry.items() if value}


def _for_parsel(selector: str) -> str:
    """A browser's parser adds a tbody that parsel's doesn't."""
    return selector.replace(" > tbody > ", " ").removeprefix("tbody > ")
