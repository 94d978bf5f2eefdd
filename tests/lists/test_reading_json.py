import json

import pytest

from crows.errors import CrowsError
from crows.lists.reading import Entry, read_list
from crows.settings import Limits

STAMP = "2027-01-02T10:00:00Z"
JO = {"id": 7, "login": "jo", "avatar_url": "https://avatars.example.com/7"}


def issue(title, state, **more):
    noise = {"id": 91, "node_id": "I_kw", "url": "https://api.example.com/1", "user": JO, "created_at": STAMP}
    return noise | {"title": title, "state": state, "locked": False, "author_association": "OWNER"} | more


def page(title, done):
    words = [{"type": "text", "text": {"content": title}, "plain_text": title}]
    properties = {
        "Errand": {"id": "title", "type": "title", "title": words},
        "Done": {"id": "a", "type": "checkbox", "checkbox": done},
        "Shop": {"id": "b", "type": "select", "select": {"id": "c", "name": "Corner", "color": "red"}},
    }
    return {
        "object": "page",
        "id": title,
        "parent": {"type": "database_id", "database_id": "d"},
        "properties": properties,
    }


def rich(*lines):
    return {"type": "doc", "content": [{"type": "paragraph", "content": [{"type": "text", "text": t}]} for t in lines]}


EXPORTS = {
    "strings": (["milk", "[x] tea"], ""),
    "rows": ([["Task", "Done"], ["milk", False], ["tea", True]], ""),
    "by state": ({"todo": [], "doing": ["milk"], "done": ["tea"]}, ""),
    "ticks": ({"milk": False, "tea": True}, ""),
    "by id": ({"tasks": {"a": {"text": "milk"}, "b": {"text": "tea", "done": True}}}, ""),
    "german": ({"Aufgaben": [{"Titel": "milk", "Wo": "Markt"}, {"Titel": "tea", "erledigt": True}]}, "Wo: Markt"),
    "github api": (
        [issue("milk", "open", body="oat", assignee=JO, comments=2), issue("tea", "closed")],
        "body: oat\nassignee: jo",
    ),
    "gh": (
        [
            {"title": "milk", "closedAt": "0001-01-01T00:00:00Z", "comments": [{"author": JO, "body": "oat"}]},
            {"title": "tea", "closedAt": STAMP},
        ],
        "Comment: oat",
    ),
    "gh project": (
        {"items": [{"id": "a", "title": "milk", "content": {"title": "milk", "body": "oat"}}, issue("tea", "Done")]},
        "body: oat",
    ),
    "jira": (
        {
            "total": 2,
            "issues": [
                {"key": "A-1", "fields": {"summary": "milk", "description": rich("oat", "two"), "resolution": None}},
                {
                    "key": "A-2",
                    "fields": {"summary": "tea", "status": {"name": "Live", "statusCategory": {"name": "Done"}}},
                },
            ],
        },
        "description: oat\ntwo",
    ),
    "linear": (
        {
            "data": {
                "issues": {
                    "nodes": [
                        {"title": "milk", "labels": {"nodes": [{"name": "shop"}]}},
                        {"title": "tea", "state": {"name": "Live", "type": "completed"}},
                    ]
                }
            }
        },
        "labels: shop",
    ),
    "notion": ({"object": "list", "results": [page("milk", False), page("tea", True)]}, "Shop: Corner"),
    "todoist": (
        {
            "projects": [{"id": "p", "name": "Home"}],
            "items": [
                {"id": "1", "content": "milk", "project_id": "p", "checked": False, "added_at": STAMP},
                {"id": "2", "content": "oat", "parent_id": "1"},
                {"id": "3", "content": "tea", "checked": True},
            ],
            "notes": [{"id": "n", "item_id": "1", "content": "two"}],
        },
        "Comment: two\nList: Home\n- oat",
    ),
    "to do": (
        {
            "value": [
                {
                    "title": "milk",
                    "status": "notStarted",
                    "body": {"content": "<p>two</p>", "contentType": "html"},
                    "dueDateTime": {"dateTime": "2027-01-02T00:00:00.0000000", "timeZone": "UTC"},
                    "checklistItems": [{"displayName": "oat", "isChecked": True}],
                },
                {"title": "tea", "status": "completed"},
            ]
        },
        "body: two\ndueDateTime: 2027-01-02\n- [x] oat",
    ),
    "planner": (
        {"value": [{"title": "milk", "checklist": {"a": {"title": "oat"}}}, {"title": "tea", "percentComplete": 100}]},
        "- oat",
    ),
    "ticktick": (
        [
            {"title": "milk", "status": 0, "items": [{"title": "oat", "status": 0}]},
            {"title": "tea", "status": 2, "completedTime": STAMP},
        ],
        "- oat",
    ),
    "google tasks": (
        {"items": [{"id": "a", "title": "Empty"}, {"id": "b", "title": "Home", "items": ["milk", "[x] tea"]}]},
        "",
    ),
    "keep": ({"title": "To do", "isArchived": False, "textContent": "milk\n[x] tea"}, ""),
    "archived list": (
        {
            "name": "Board",
            "lists": [{"id": "l", "name": "Old", "closed": True}],
            "cards": [{"id": "1", "name": "milk"}, {"id": "2", "name": "tea", "idList": "l"}],
            "checklists": [{"idCard": "2", "name": "Steps", "checkItems": [{"name": "boil", "state": "incomplete"}]}],
        },
        "",
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_open_tasks_with_notes_and_no_noise(name):
    export, notes = EXPORTS[name]

    reading = read_list(json.dumps(export, indent=1), Limits())

    assert (reading.items, reading.skipped) == ((Entry("milk", notes),), 1)


def test_json_lines_are_one_list():
    reading = read_list('// 4 May\n{"description": "milk"}\n\n{"description": "tea", "status": "deleted"}\n', Limits())

    assert (reading.items, reading.skipped) == ((Entry("milk"),), 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[{"title": "milk"},\n{"title": "te', "cut short at line 2"),
        ('{"name": "app", "version": "1", "files": ["dist"]}', "No tasks were found"),
        ('[{"x": 1, "y": 2}]', 'each have a "title"'),
        ('[{"title": "milk", "status": 3}]', "whether that means done"),
        ('{"name": "Board", "cards": [], "lists": [{"id": "1", "name": "Doing"}]}', "empty"),
    ],
)
def test_json_that_is_no_list_says_why(text, cause):
    with pytest.raises(CrowsError, match=cause):
        read_list(text, Limits())
