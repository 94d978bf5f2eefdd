"""CSV that a spreadsheet opens with no formula in it, and rows from CSV text or a Markdown table."""

import csv
import io
import re
from decimal import Decimal

from crows.documents import long_cells
from crows.documents.making.made import CannotMake, Made, Rows, Value
from crows.wording import count

ENCODING = "utf-8-sig"  # without the mark, Excel guesses a code page

_FORMULA = tuple("=+-@＝＋－＠")
_NEGATIVE = re.compile(r"-[$€£]?\.?\d[\d.,]*(e[-+]?\d+| ?[%€])?", re.ASCII | re.IGNORECASE)
_INNER_FORMULA = r"(?<=[{}\t\r\n])(?==[\w+-]|[-+@]\w+[(|])"  # where a spreadsheet splits on another mark instead
_FENCED = re.compile(r"\s*(`{3,})[\w ]*\r?\n(.*?)\r?\n\1\s*", re.DOTALL)


def as_csv(rows: Rows, delimiter: str = ",") -> str:
    inner, out = re.compile(_INNER_FORMULA.format(";" if delimiter == "," else ";,")), io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([_as_text(value, inner) for value in row] for row in rows)
    return out.getvalue()


def _as_text(value: Value, inner: re.Pattern[str]) -> str:
    """Escape a cell that starts like a formula, which a spreadsheet would run."""
    if isinstance(value, float | Decimal):
        return f"{value:.15g}" if isinstance(value, float) else f"{value:f}"
    text = inner.sub("'", "" if value is None else str(value))
    risky = text.lstrip().startswith(_FORMULA) or text.startswith(("\t", "\r"))
    return f"'{text}" if risky and not _NEGATIVE.fullmatch(text.strip(" ")) else text


def make_csv(rows: Rows, delimiter: str = ",") -> Made:
    return Made(as_csv(rows, delimiter).encode(ENCODING), describe_rows(rows))


def describe_rows(*sheets: Rows) -> str:
    filled = (sum(any(value not in (None, "") for value in row) for row in rows[1:]) for rows in sheets)
    about = " + ".join(count(number, "row") for number in filled)
    if any(isinstance(value, str) and value.startswith("=") for rows in sheets for row in rows for value in row):
        return f"{about}; cells that start with = stay text, so put computed values in place of formulas"
    return about


def tables_in(text: str) -> tuple[dict[str, Rows], str]:
    """The tables of Markdown, each under the heading above it, or else the one of CSV text. Also the delimiter."""
    text = text.removeprefix("\ufeff")
    text = fenced[2] if (fenced := _FENCED.fullmatch(text)) else text
    if re.search(r"^(?=[^|\n]*\|)(?=[^-\n]*-)[-|: \t\r]+$", text, re.MULTILINE) and (tables := _markdown_tables(text)):
        return tables, ","
    text = text.strip("\r\n")
    header = re.sub(r'"[^"]*"', "", text[:20_000]).partition("\n")[0]
    delimiter, lines = max(",;\t", key=header.count), io.StringIO(text, newline="")
    try:
        rows = list(long_cells.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except long_cells.Error as error:
        raise CannotMake(f'It is not valid CSV ({error}). Put a cell in "quotes", and double any inside it.') from None
    if not rows:
        raise CannotMake("It has no rows. Give CSV text or a Markdown table.")
    return {"": rows}, "," if delimiter == "\t" else delimiter


def _markdown_tables(text: str) -> dict[str, Rows]:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    def words(node: SyntaxTreeNode) -> str:
        leaves = (one.content for one in node.walk() if one.type in ("text", "code_inline"))
        return re.sub(r"<br ?/?>", "\n", "".join(leaves))

    tables: dict[str, Rows] = {}
    heading = ""
    # With no rule for links, a cell keeps its address.
    for node in SyntaxTreeNode(MarkdownIt("js-default").disable(["link", "image"]).parse(text)).walk():
        if node.type == "heading":
            heading = words(node)
        elif node.type == "table":
            name = f"{heading or 'Sheet'} {len(tables) + 1}" if heading in tables else heading
            tables[name] = [[words(cell) for cell in row.children] for part in node.children for row in part.children]
    return tables
