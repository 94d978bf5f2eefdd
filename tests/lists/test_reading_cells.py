import pytest

from crows.lists.reading import read_list
from crows.settings import Limits


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("Task\tOwner\tStatus\nBook the hall\tJo\tOpen\nOrder cups\tSam\tDone\nWrite the poster\t\t\n", 1),
        ("Fete plan\t\t\n\t\t\n#\tWhat\tDone?\n1\tBook the hall\tno\n2\tOrder cups\tyes\n3\tWrite the poster\t", 1),
        ("12\tOPEN\tBook the hall\n11\tCLOSED\tOrder cups\n10\tOPEN\tWrite the poster", 1),
        ("here you go\nBook the hall\tJo\r\nWrite the poster\tSam\r\n", 0),
        ('Task\n"Book the hall\nfor sixty people"\nWrite the poster', 0),
        ("Task    Owner\nBook the hall    Jo\nWrite the poster    Sam", 0),
        ('Task\tNote\nBook the hall\t"big" room\nWrite the poster\t12" wide', 0),
        ("•\tBook the hall\n•\tWrite the poster", 0),
        ("1.\tBook the hall\n2.\tWrite the poster", 0),
        ("Book the hall\n\tfor sixty\nWrite the poster\n\tin colour", 0),
    ],
)
def test_pasted_cells_are_rows_and_other_tabs_are_not(text, skipped):
    reading = read_list(text, Limits())

    assert ([entry.title for entry in reading.items], reading.skipped) == (
        ["Book the hall", "Write the poster"],
        skipped,
    )


def test_a_rows_other_cells_and_lines_are_its_notes():
    [entry] = read_list('Task\tDue\n"Book the hall\nfor sixty"\tFriday', Limits()).items

    assert (entry.title, entry.notes) == ("Book the hall", "for sixty\nDue: Friday")
