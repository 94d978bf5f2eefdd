import pytest

from crows.errors import CrowsError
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


@pytest.mark.parametrize("separator", ",;|\t")
@pytest.mark.parametrize(
    "table",
    [
        "Task,Status\nmilk,open\ntea,done",
        "sep=,\nTASK,DONE?\nmilk,\n,\n\ntea,x",
        "Export of 4 May\nName,Fete\n\nId,Title,State\n1,milk,\n2,tea,Cancelled",
        "Task, Owner, Done\nmilk, Al, no\ntea, Jo, yes",
        "Aufgabe,Wer,Erledigt\nmilk,Al,nein\ntea,Jo,ja",
        "TÂCHE,État\nmilk,En cours\ntea,Terminée",
        "Tarea,Estado\nmilk,Pendiente\ntea,Completada",
        "Задача,Статус\nmilk,В работе\ntea,Выполнено",
        "任务,状态\nmilk,未完成\ntea,已完成",
        "Item,Description,Closed\n1,milk,\n2,tea,2027-01-02",
        "Groceries,Owner,Status\nmilk,Alexandra,\ntea,Alexandra,done",
        "ID,Title,Completed,Canceled,Archived\nE-1,milk,,,\nE-2,tea,,Mon Mar 04 2027 07:00:00 GMT+0000,",
        "Card Name,Card Description,List Name,Archived\nmilk,Buy two,Doing,false\ntea,,Done,false",
        "Subject,Date Completed,% Complete\nmilk,None,0\ntea,,100",
        "7,OPEN,milk\n8,CLOSED,tea",
        "Task,Cost,Status\nmilk,1,Not done\ntea,2,Completed 3 Jan\nTotal,3,",
        ",OPEN,milk\n8,CLOSED,tea",
        "Name,Completed At\nmilk,\ntea,46394",
        "Status: 0 Normal 2 Completed\nTitle,Status\nmilk,0.0\ntea,2.0",
        "Type,Content,Indent\nTask.,milk,1.0\ntask,oat,2.0\nsection,Done,\ntask,tea,1.0",
        "Task,Status\nmilk,open\n\nDone,Title\nyes,tea",
    ],
)
def test_columns_are_found_by_meaning(table, separator):
    reading = read_list(table.replace(",", separator), Limits())

    assert ([entry.title for entry in reading.items], reading.skipped) == (["milk"], 1)


@pytest.mark.parametrize(
    "text",
    [
        "milk,eggs,bread\nrice,beans,corn\ntea,jam,oil",
        "Call Sam, tomorrow\nPay rent, 1 May\nBook the van, 2 May",
        "Call Sam\nsummary,slides\ntea,jam",
        "Summary\nSlides\nPoster",
        "Pay 1,000,000\nSave 2,000,000",
        "Update the form\nname, email, date\nCall Sam",
        "Title, abstract and figures\nCall Sam, then Jo",
        "Fix the title; check the date\nCall Sam; then Jo",
        "cat a|sort\ncat b|uniq",
        '"Dune", if they have it\n"Emma" too',
        '{"a": 1} fails to parse\nCall Sam',
    ],
)
def test_an_ordinary_list_is_not_taken_for_an_export(text):
    assert [entry.title for entry in read_list(text, Limits()).items] == text.split("\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Task,Owner\nmilk, eggs,Al\ntea,Jo", "has 3 cells, and the header has 2"),
        ('Task,Owner\n"milk,Al\ntea,Jo', "never closed"),
        ("Notes,Owner\nbig,Al\n,Jo\n,Sam", "which column holds the tasks"),
        ("Type,Content,Priority,Wingspan", "empty"),
        ("Task,Status\nmilk,0\ntea,2", 'Write "open" or "done"'),
        ("Kazi,Nani,Lini\nmaziwa,Al,2027-01-02\nchai,Jo,2027-01-03", "which column holds the tasks"),
    ],
)
def test_an_ambiguous_table_is_refused_with_the_cause(text, cause):
    with pytest.raises(CrowsError, match=cause):
        read_list(text, Limits())


def test_sub_tasks_are_notes_unless_their_parent_is_done_or_an_epic():
    text = (
        "Summary,Issue id,Issue Type,Status,Parent,Created,Watchers\n"
        "Fete,1,Epic,,,2027-01-02,Jo\nStall,2,,,1,,\nCups,3,,Done,2,,\nHall,4,,Done,,,\nKeys,5,,,4,,"
    )

    assert [(entry.title, entry.notes) for entry in read_list(text, Limits()).items] == [
        ("Fete", "Issue Type: Epic"),
        ("Stall", "Part of: Fete\n- [x] Cups"),
        ("Keys", "Part of: Hall"),
    ]


@pytest.mark.parametrize("file", ["Task,Owner\ntea,Al", '[{"title": "tea"}]', "=== Sheet: A ===\ntea"])
def test_typed_tasks_and_the_file_that_came_with_them_are_both_read(file):
    assert [entry.title for entry in read_list(f"- milk\n- eggs\n\n{file}", Limits()).items] == ["milk", "eggs", "tea"]


@pytest.mark.parametrize("quoted", ['{"title": "tea"}', "Task,Owner\ntea,Al"])
def test_an_export_in_the_middle_of_a_list_is_not_read_as_one(quoted):
    reading = read_list(f"- import this:\n\n```\n{quoted}\n```\n\n- tell Sam", Limits())

    assert [entry.title for entry in reading.items] == ["import this:", "tell Sam"]


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("To Do,In Progress,Done\nBook the hall,Write the poster,Order cups", 1),
        ("| Backlog | Doing |\n|---|---|\n| Book the hall | |\n| | Write the poster |", 0),
        ("To do,Done\nBook the hall,no\nOrder cups,yes\nWrite the poster,", 1),
        ("Name,Title,Next step\nJo Bloggs,CTO,Book the hall\nSam Roe,VP Sales,Write the poster", 0),
    ],
)
def test_a_board_of_stages_and_a_table_of_people(text, skipped):
    reading = read_list(text, Limits())

    assert ([entry.title for entry in reading.items], reading.skipped) == (
        ["Book the hall", "Write the poster"],
        skipped,
    )


def test_the_date_of_a_check_does_not_mean_done():
    assert read_list("Task,Check date,Check\nmilk,2027-03-01,\ntea,,x", Limits()).skipped == 1
