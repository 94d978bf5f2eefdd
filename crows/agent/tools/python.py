"""`run_python`: calculate, read tables in full, and make files."""

import re
import textwrap
from datetime import datetime

from pydantic import BaseModel, Field, field_validator

from crows.agent.asker import zone_of_job
from crows.agent.context import JobContext
from crows.agent.sandbox.run import Fault
from crows.agent.sandbox.workbench import Workbench, manual
from crows.agent.tools.tool import Output, Tool, ToolError
from crows.documents.document import Picture
from crows.markdown import fence

_MOST_PICTURES = 4
_FENCED = re.compile(r"\s*(`{3,})[\w ]*\r?\n(.*?)(?:\1\s*)?", re.DOTALL)
_OURS_INSTEAD = {
    ("pandas", "polars", "openpyxl", "xlsxwriter", "xlrd"): (
        "With no import, read_table(path) gives a dict for each row, and write_xlsx(path, rows) takes them."
    ),
    ("matplotlib", "seaborn", "plotly"): "With no import, use draw_chart('chart.png', 'bar', labels, numbers, title).",
    ("docx", "reportlab", "fpdf"): "With no import, use read_text(path) and write_docx(path, markdown).",
    ("pypdf", "PyPDF2", "pdfplumber", "fitz", "pptx"): "With no import, read_text(path) gives a document's text.",
    ("icalendar", "ics"): "With no import, use write_ics(path, [{'title': 'Call', 'start': '2027-03-01 09:30'}]).",
}
_READING = (
    "print what you need. Basic stdlib only: no pandas, numpy, matplotlib or network. "
    "Built in: read_table(path, sheet=None) -> all rows as dicts, read_text(path), list_files()"
)
_OUR_FUNCTION = re.compile(r"\b(read_\w+|write_\w+|draw_chart|hand_back|list_files|sheet_names|help)\(\)")


class Code(BaseModel):
    code: str = Field(min_length=1)

    @field_validator("code")
    @classmethod
    def _without_fence(cls, code: str) -> str:
        return textwrap.dedent(fenced[2] if (fenced := _FENCED.fullmatch(code)) else code)


class RunPython(Tool[Code]):
    name = "run_python"
    description = (
        f"Run Python to calculate or make files; {_READING}, "
        "write_xlsx/write_csv(path, rows), write_docx(path, markdown), write_ics(path, [{title, start, end}]), "
        "draw_chart(path, 'bar|line|pie|scatter', x, y, title), hand_back(path), help(). "
        "The person receives the files."
    )
    effect = "files"
    arguments = Code

    def __init__(self, *, makes_files: bool = True) -> None:
        self._makes_files = makes_files
        if not makes_files:
            self.description = f"Run Python to calculate; {_READING}."

    def show(self, arguments: Code) -> str:
        return f"Run Python:\n{fence(arguments.code)}"

    async def run(self, ctx: JobContext, arguments: Code) -> Output:
        bench = Workbench(ctx.files, ctx.settings, datetime.fromtimestamp(ctx.clock.now(), zone_of_job(ctx)))
        outcome = await bench.run(arguments.code)
        printed = outcome.printed.rstrip()
        if outcome.error:
            raise ToolError(_explain(outcome.error, printed, bench))
        if (bench.made or bench.handed) and not self._makes_files:
            raise ToolError("A reviewer makes and changes no files. Print what you need to see.")
        files = (*await bench.save(), *bench.handed.values())
        lines = [printed, outcome.shown if outcome.value not in (*bench.made, *bench.handed) else "", *bench.notes]
        lines += [f"Made {path} ({made.about})." for path, made in bench.made.items()]
        lines += [f"Handed back {file.name}." for file in bench.handed.values()]
        charts = [made.data for path, made in bench.made.items() if path in bench.charts][:_MOST_PICTURES]
        return Output(
            "\n".join(filter(None, lines)) or "It ran, and printed nothing. Print what you need to see.",
            files=files,
            pictures=tuple(Picture("image/png", chart).data_url for chart in charts),
        )


def _explain(error: Fault, printed: str, bench: Workbench) -> str:
    """The error, with what its author needs in order to mend it in one more try."""
    lacking = error.message.removeprefix("No module named ").strip("'")
    lines = [str(error), *(advice for modules, advice in _OURS_INSTEAD.items() if lacking in modules)]
    lines += [printed and f"Printed before that:\n{printed}", *bench.columns.values(), *bench.notes]
    if bench.made or bench.handed:
        lines.append("No file was saved or handed over.")
    if _OUR_FUNCTION.search(error.message):
        lines.append(f"help():\n{manual()}")
    return "\n".join(filter(None, lines))
