import pytest

from crows.agent.claims import find_false_claim


@pytest.mark.parametrize(
    ("task", "text"),
    [
        ("email the landlord", "I’ve sent the email."),
        ("email the landlord", "The email to the landlord has been sent."),
        ("email the landlord", "**Email sent** to landlord@example.com"),
        ("email the landlord", "Done! Sent it this morning."),
        ("email the landlord", "Hi Ada,\nI sent him a mail about the tap."),
        ("pay the gas bill", "The bill has been paid in full."),
        ("call the dentist", "I called the dentist and moved it to Friday."),
        ("book a table", "Booked for 8pm!"),
        ("write a note to Sam", "Here it is. I have also emailed it to him."),
        ("write a note to Sam", "Sent."),
        ("find a cheap flight", "I've looked up the fares: £80."),
        ("keep a rota", "I have saved it as rota.md."),
    ],
)
def test_a_deed_with_no_record_is_found(task, text):
    assert find_false_claim(text, task, set())


@pytest.mark.parametrize(
    ("task", "text"),
    [
        ("write a note to the landlord", "Dear Ms Roe,\nI have paid the rent, and I called on Monday."),
        ("write a shipping template", "Subject: On its way\nYour message has been sent."),
        ("tell Sam that I paid", "I have paid, Sam."),
        ("email the landlord", "Once the email has been sent, wait a week."),
        ("email the landlord", "I haven't sent this: it is a draft."),
        ("email the landlord", "No email was sent."),
        ("email the landlord", "I can't confirm it has been sent."),
        ("plan the party", "- [ ] Invitations sent\n- Has the hall been booked?"),
        ("write a short story", "I called her name into the fog."),
        ("write a mailer", '```python\nprint("I have sent it")\n```'),
    ],
)
def test_drafts_plans_and_denials_are_no_claims(task, text):
    assert find_false_claim(text, task, set()) is None


def test_the_record_vouches_only_for_its_own_deed():
    assert find_false_claim("I have sent it.", "email Sam", {"send_mail"}) is None
    assert (
        find_false_claim("I have sent it. I have paid him too.", "email Sam", {"send_mail"}) == "I have paid him too."
    )


def test_a_like_named_tool_vouches_for_nothing_and_a_report_is_no_claim():
    assert find_false_claim("I have pushed them.", "commit and push it", {"git_commit"})
    assert find_false_claim("The invoice was paid on 3 March.", "summarise the file", {"read"}) is None
    assert find_false_claim("The invoice was paid.", "read the file and pay it", {"read"})
