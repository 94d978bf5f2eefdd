import pytest

from crows.agent.checks.particulars import blank_out, find_blank, find_unsourced
from tests.checks.trying import TODAY, check, fault


def blanked(text, sources):
    return blank_out(text, find_unsourced(text, sources, TODAY))


@pytest.mark.parametrize(
    ("sources", "text"),
    [
        ("7pm", "At 19:00, 7:00 PM, 7 p.m., 7 o'clock, 19 Uhr, 19h or 午後7時."),
        ("19.30 Uhr", "At 7:30pm, 19h30 or 19時30分."),
        ("dinner at 7 tonight", "At 7:00 PM."),
        ("from 6-9pm", "6:00 PM to 9:00 PM"),
        ("noon until half past two", "12:00–2:30 pm"),
        ("7pm, for 2 hours", "7–9 pm"),
        ("12 March", "Thursday, March 12th, 2026, or the 12th of March, 12/3/2026, 2026-03-12, 3月12日（木曜日）"),
        ("12/3", "On 12 March, le 12 mars, el 12 de marzo, am 12. März"),
        ("am 3. Okt.", "Samstag, 3. Oktober"),
        ("March 12-14", "From 12 to 14 March, so 12–14 March"),
        ("on the 12th", "On 12 March"),
        ("this Fri", "On Friday, 6 March"),
        ("Freitagabend", "Am Freitag"),
        ("tomorrow", "On Tuesday, 3 March"),
        ("my order of 20 February", "On Friday 20 February"),
        ("", "2 March 2026"),
        ("1200 euros", "€1,200.00 or 1.200 € or 1 200 EUR"),
        ("$5k", "$5,000"),
        ("tickets are 12.50", "12,50 €"),
        ("seat,row,cost\nA,12,150", "$150"),
        ("030/123 45 67", "Call +49 30 1234567."),
        ("555.867.5309", "Call (555) 867-5309."),
        ("Jo@Example.com, example.com/rsvp.", "Write to jo@example.com or see https://www.example.com/rsvp/."),
        ("12 elm st", "At 12 Elm Street"),
        ("Hauptstr. 5", "In der Hauptstraße 5"),
        ("", "On [date] at [suggested: 7pm]. Up to 3 may come, 24/7, in 2025-2026, to version 1.2.300."),
        ("", "We have 1 000 000 users and 500-1000 guests, sizes 10 12 14 16, a 2h walk and a 1:1."),
    ],
)
def test_a_fact_that_was_given_passes_however_it_is_written(sources, text):
    assert blanked(text, sources) == text


@pytest.mark.parametrize(
    ("sources", "text", "after"),
    [
        ("7pm", "At 7am, or 7:30 PM.", "At [time], or [time]."),
        ("Q3", "À 9h 12 mars, or 3pm", "À [time] [date], or [time]"),
        ("until 9pm", "From 6–9pm", "From [time]–9pm"),
        ("12 March, for 6 people", "At 12:00 or 6pm, for $12", "At [time] or [time], for [price]"),
        ("", "Um 18.30 Uhr, à 20h, 午後3時半に", "Um [time], à [time], [time]に"),
        ("invite friends to the wedding", "On Friday or Wednesday", "On [day] or [day]"),
        ("12 March", "Saturday, 12 March. Reply by March 5th.", "[day], 12 March. Reply by [date]."),
        ("14 March", "10–14 March", "[date]"),
        ("12 March", "12 March 2023, 2026-12-03", "12 March [year], [date]"),
        ("", "Am 05.04.2026 oder 4月5日", "Am [date] oder [date]"),
        ("$20", "$25, 30 €, $2k or 5万円", "[price], [price], [price] or [price]"),
        ("mjo@example.com", "Mail jo@example.com, or www.example.org.", "Mail [address], or [address]."),
        ("", "At 123 Main Street, Lindenweg 4 or 8 rue de la Paix.", "At [address], [address] or [address]."),
        ("", "Call 555-1234 or +44 20 7946 0958.", "Call [phone number] or [phone number]."),
    ],
)
def test_a_fact_that_nobody_gave_becomes_a_blank(sources, text, after):
    assert blanked(text, sources) == after


def test_what_was_made_up_is_named():
    assert fault(check("facts"), "At 7pm on 9 May, 7pm sharp.", "a party") == 'nobody gave "7pm" or "9 May"'


@pytest.mark.parametrize(
    ("text", "blank"),
    [("Dear [Your Name],", "[Your Name]"), ("See [the date](https://example.com)", None), ("Keep [name]", None)],
)
def test_a_blank_that_would_go_out_is_found(text, blank):
    assert find_blank(text, "Leave [name] as it is") == blank
