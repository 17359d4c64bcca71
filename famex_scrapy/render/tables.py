"""Tell a table of data from one that only lays a page out, and prepare each for rendering."""

from famex_scrapy.page.parser import Element, Text

# A cell with more lines than this, in a table with no more rows, holds an article.
_MOST_LINES = 8
_FEW_ROWS = 3
# No span adds more cells than this, so that the output grows with the input.
_WIDEST = 40
_MOST_ADDED = 100_000
_LONGEST_REPEATED = 200


def is_layout(table: Element) -> bool:
    if table.attr("role") == "presentation" or table.select_one("table,pre,h1,h2,h3"):
        return True
    rows = [row.select("td,th") for row in table.select("tr")]
    if len(rows) < 2 or all(sum(bool(cell.text.strip()) for cell in row) < 2 for row in rows):
        return True
    lines = (len(cell.select("p,br")) for row in rows for cell in row)
    return len(rows) <= _FEW_ROWS and not table.find("th") and max(lines) > _MOST_LINES


def unwrap(table: Element) -> None:
    """Make plain wrappers of *table*'s own parts. A table in one of its cells stays a table."""
    parts = [table]
    while parts:
        part = parts.pop()
        if part.tag not in {"td", "th", "caption"}:
            parts += [child for child in part if isinstance(child, Element)]
        part.tag = "div"


def split_merged_cells(root: Element) -> None:
    """Markdown has no spans. A value is repeated in each of its rows, and stays in its column."""
    room = _MOST_ADDED
    for table in root.select("table:has([rowspan],[colspan])"):
        room = _split(table, room)


def fill_short_rows(table: Element) -> None:
    """The parser gives up on a table with many of them, and writes it as HTML."""
    rows = table.select("tr")
    widths = [len(row.select("td,th")) for row in rows]
    widest = max(widths, default=0)
    if widest * len(rows) - sum(widths) <= 4 * sum(widths):
        for row, width in zip(rows, widths, strict=True):
            row.extend([Element("td") for _ in range(widest - width)])


def _split(table: Element, room: int) -> int:
    """Return how many more cells may be added."""
    above: dict[int, tuple[int, str]] = {}  # by column: the first row that is free, and the value
    for number, row in enumerate(table.select("tr")):
        cells, column = row.select("td,th") if room > 0 else [], 0
        for cell in [*cells, None] if cells else ():
            while (covering := above.get(column)) and covering[0] > number:
                repeated = Element("td", children=[Text(covering[1])])
                cell.insert_before(repeated) if cell else row.append(repeated)
                column += 1
            if cell is None:
                break
            columns, rows = min(_span(cell, "colspan"), _WIDEST), _span(cell, "rowspan")
            for _ in range(columns - 1):
                cell.insert_after(Element("td"))
            if rows > 1:
                value = " ".join(cell.stripped_strings)
                is_repeated = len(value) <= _LONGEST_REPEATED and not cell.select_one("var,cite")
                for covered in range(column, min(column + columns, _WIDEST)):
                    above[covered] = number + rows, value * (is_repeated and covered == column)
            column += columns
        room -= column - len(cells)
    return room


def _span(cell: Element, name: str) -> int:
    value = cell.attrs.pop(name, None)
    return max(1, int(value[:4])) if isinstance(value, str) and value.isdecimal() else 1
