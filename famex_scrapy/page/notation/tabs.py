"""Put each tab's label above its panel, so that the text says which variant is which."""

from itertools import islice

from famex_scrapy.page.sought import Sought
from famex_scrapy.page.tags import Element, Text

_LISTS = Sought("[role=tablist],.tabbed-labels,.vp-code-group > .tabs")
_LABELS = "[role=tab],label"
_PANELS = "[role=tabpanel],.tabbed-block,.blocks > div"
_LEVELS_ABOVE = 3
_MOST_LISTS = 300


def label_panels(body: Element, classes: str) -> None:
    """Call it before buttons are removed. Only tabs of code are labelled: others may be menus."""
    for tabs in reversed(_LISTS.within(body, classes)[:_MOST_LISTS]):
        labels = [label.text.strip() for label in tabs.select(_LABELS)]
        for wrapper in islice(tabs.ancestors, _LEVELS_ABOVE):
            if isinstance(wrapper, Element) and (panels := wrapper.select(_PANELS)):
                if len(panels) == len(labels) and any(panel.find("pre") for panel in panels):
                    for label, panel in zip(labels, panels, strict=True):
                        panel.insert(
                            0, Element("p", children=[Element("b", children=[Text(label)])])
                        )
                    tabs.clear()
                break
