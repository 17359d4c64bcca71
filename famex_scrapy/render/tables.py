"""Tell a table of data from one that only lays a page out, and prepare each for rendering."""

from famex_scrapy.page.parser import Element, Text, integer_of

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
    for group in root.select(":is(thead,tbody,tfoot):has([rowspan],[colspan])"):
        room = _split(group.select("tr"), room)


def fill_short_rows(table: Element) -> None:
    """The parser gives up on a table with many of them, and writes it as HTML."""
    rows = table.select("tr")
    widths = [len(row.select("td,th")) for row in rows]
    widest = max(widths, default=0)
    if widest * len(rows) - sum(widths) <= 4 * sum(widths):
        for row, width in zip(rows, widths, strict=True):
            row.extend([Element("td") for _ in range(widest - width)])


def _split(rows: list[Element], room: int) -> int:
    """No span leaves its group of *rows*. Return how many more cells may be added."""
    above: dict[int, tuple[int, str]] = {}  # by column: the first row that is free, and the value
    for number, row in enumerate(rows):
        above = {column: span for column, span in above.items() if span[0] > number}
        cells, column, is_empty = row.select("td,th"), 0, not (row.text.strip() or row.find("img"))
        for cell in [*cells, None] if room > 0 else ():
            while column in above or (cell is None and column < max(above, default=0)):
                repeated = Element("td", children=[Text(above.get(column, (0, ""))[1])])
                cell.insert_before(repeated) if cell else row.append(repeated)
                column += 1
            if cell is None:
                break
            columns = min(max(1, integer_of(cell, "colspan", 1)), _WIDEST)
            height = integer_of(cell, "rowspan", 1) or len(rows)  # 0 reaches to the group's end
            cell.attrs.clear()
            for _ in range(columns - 1):
                cell.insert_after(Element("td"))
            if height > 1:
                value = " ".join(cell.stripped_strings)
                is_repeated = len(value) <= _LONGEST_REPEATED and not cell.select_one(
                    "var,cite,del"
                )
                for covered in range(column, column + columns):
                    above[covered] = number + height, value * (is_repeated and covered == column)
            column += columns
        room -= max(0, column - len(cells))
        if is_empty:
            row.extract()
    return room
