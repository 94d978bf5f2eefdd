import asyncio

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crows.agent.sandbox.headers import find_header, name_columns
from crows.agent.sandbox.lacking import MODULES
from crows.agent.sandbox.run import run_code
from crows.settings import Python


async def test_code_gets_inputs_and_functions_and_gives_its_print_and_value():
    async def double(number):
        return 1 // bool(number) * 2 * number

    code = "try:\n    double(0)\nexcept ZeroDivisionError:\n    print('caught')\n{'sum': [double(n) + size('ab')]}"

    outcome = await run_code(code, Python(), {"n": 20}, {"double": double, "size": len})

    assert (outcome.printed, outcome.value, outcome.error) == ("caught\n", {"sum": [42]}, None)
    assert outcome.shown == "{'sum': [42]}"


@pytest.mark.parametrize(
    ("code", "limits", "words"),
    [
        ("def f():\n    1 / 0\nf()", {}, "ZeroDivisionError: division by zero\nat line 3: 1 / 0"),
        ("while True: pass", {"seconds": 0.3}, "over 0.3 s (python.seconds)"),
        ("wait()", {"seconds": 0.3}, "(python.seconds)"),
        ("'x' * 10**9", {}, "(python.memory_bytes)"),
        ("while True: nothing()", {"calls": 20}, "over 20 calls out of the sandbox (python.calls)"),
        ("a = ['x']\nfor n in range(40): a = [a, a]\nnothing(a)", {}, "a tenth of python.memory_bytes"),
        ("open(own).read()", {}, "PermissionError"),
        ("import os\nos.getenv('PATH')", {}, "not supported"),
        ("import socket", {}, "No module named 'socket'"),
    ],
)
async def test_a_fault_or_a_limit_is_named_and_what_was_printed_is_kept(code, limits, words):
    functions = {"wait": asyncio.Event().wait, "nothing": lambda: None}

    outcome = await run_code(f"print('so far'); nothing()\n{code}", Python(**limits), {"own": __file__}, functions)

    assert words in str(outcome.error) and outcome.printed == "so far\n"


async def test_long_output_keeps_its_start_and_its_end():
    code = "for n in range(1000): print(n)\na = ['x']\nfor n in range(40): a = [a, a]\na"

    outcome = await run_code(code, Python(output_chars=100))

    assert outcome.printed.startswith("0\n1\n") and outcome.printed.endswith("998\n999\n")
    assert "3,790 characters left out" in outcome.printed and len(outcome.shown) < 150
    long = await run_code("é = list = range(1000); (\n[*é])  # all of them", Python(output_chars=100))
    assert long.value == list(range(100)) and long.shown.endswith("[more left out (python.output_chars)]")
    nested = await run_code("from collections import Counter\n{'n': Counter(range(1000))}", Python(output_chars=100))
    assert nested.value == {"n": dict.fromkeys(range(99), 1)} and "more left out" in nested.shown


async def test_cancelling_a_run_ends_its_process():
    begun = asyncio.Event()
    run = asyncio.create_task(run_code("begin()\nwhile True: pass", Python(), {}, {"begin": begun.set}))
    await begun.wait()
    [worker] = [child for child in psutil.Process().children() if child.name().startswith("monty")]

    run.cancel()

    with pytest.raises(asyncio.CancelledError):
        await run
    assert psutil.wait_procs([worker], timeout=20)[1] == []


BODY = [["Ann", "North", 1], ["Bo", None, 2], ["Cy", "South", 3]]


@pytest.mark.parametrize(
    ("top", "header"),
    [
        ([["Name", "Region", "Total"]], 0),
        ([["Name", None, "Total"]], 0),
        ([[None, 2026, 2027]], 0),
        ([["Sales report", None, None], [], ["Name", "Region", "Total"]], 2),
        ([["Account", 1234], ["Period", "May"], ["Name", "Region", "Total"]], 2),
        ([["Sales", None, "May 2027"], [None] * 3, ["Name", "Region", "Total"]], 2),
    ],
)
def test_the_header_is_found_under_title_rows(top, header):
    assert find_header(top + BODY) == header


@given(st.lists(st.sampled_from(["a", "a 2", " a", "column 2", "", None, 1]), max_size=6), st.integers(0, 8))
def test_every_column_gets_a_name_of_its_own(header, width):
    names = name_columns(header, width)

    assert len(set(names)) == max(width, len(header)) and all(names)
    assert "a 2" not in header or names[header.index("a 2")] == "a 2"


@pytest.mark.parametrize(
    "code",
    [
        "import string as s\nprint(s.printable, s.hexdigits, s.octdigits, s.capwords(' the  crow'))",
        "import calendar as c\nprint(list(c.month_abbr), list(c.day_name), c.isleap(1900), c.FRIDAY + 0)\n"
        "print([(c.monthcalendar(y, m), c.monthrange(y, m)[1]) for y in (2027, 2028) for m in range(1, 13)])",
        "from operator import itemgetter, mul\nprint(itemgetter(1)('ab'), itemgetter(1, 0)('ab'), mul(2, 3))",
        "list = (n for n in range(2))\nprint(next(list), next(list), next(list, None), next(iter('a')))",
        "if __name__ == '__main__':\n    print(f'{1234.5:>12,.2f} {0.256:.1%} {7:03d} {7 = }')",
    ],
)
async def test_ordinary_python_prints_what_it_does_in_python(code, capsys):
    exec(code, {"__name__": "__main__"})

    outcome = await run_code(code, Python())

    assert (outcome.error, outcome.printed) == (None, capsys.readouterr().out)


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("from fractions import Fraction", "Use decimal.Decimal"),
        ("import numpy.linalg as la", "There is no numpy. Use lists"),
        ("from sympy import solve", "try values in a loop"),
        ("import enum", "The modules are math, "),
        ("n = int(input('How many?'))", "Put the values in the code"),
        ("import sys\nsys.exit(0)", "Let the code reach its end"),
        ("sorted('ab', key=str.lower)", "Use lambda s: s.lower()."),
        ("def f():\n    yield 1", "Build a list"),
        ("d = {1: 2}\ndel d[1]", "d.pop(key)"),
    ],
)
async def test_what_the_interpreter_lacks_comes_with_what_to_use_instead(code, advice):
    error = str((await run_code(code, Python())).error)

    assert advice in error and len(error) < 350


async def test_all_that_the_advice_names_is_there():
    code = f"import {MODULES}\ndatetime.date(2027, 1, 1).strftime('%V')"

    assert (await run_code(code, Python())).value == "53"
