"""Views with plausible defaults."""

from crows.port import Board, Button, Card, Row

ANSWERS = (Button(label="Approve", action="approve A7", style="primary"), Button(label="Reject", action="reject A7"))


def card(**fields):
    defaults = {
        "title": "Quill asks to send a mail",
        "text": "The landlord should know about the **tap**.",
        "details": "to: landlord@example.com",
        "status": "ada may answer: approve A7",
        "open": True,
        "at": 1_800_000_000.5,
        "buttons": ANSWERS,
    }
    return Card(**defaults | fields)


def row(number, **fields):
    return Row(**{"number": number, "title": f"item {number}", "state": "done", "icon": "✅"} | fields)


def board(*rows, **fields):
    return Board(**{"title": "ada's list", "summary": "1 of 2 done", "rows": rows} | fields)
