"""A new home in a channel that still shows an earlier home's cards."""

import shutil

from crows.engine.marks import outside_note
from tests.recovery.copies import code_of, open_cards
from tests.standins.model import send_mail


async def ask_to_mail(nest, address):
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", send_mail(address))
    await nest.grant_mail()
    await nest.give(f"email {address}")


async def test_an_earlier_homes_button_approves_no_new_card_of_its_number(chat_nest):
    nest = chat_nest
    await ask_to_mail(nest, "sam@example.com")
    await nest.kill()
    outside_note(nest.home).unlink()
    shutil.rmtree(nest.home)
    nest.home.mkdir()
    nest.clock.time += 5
    await nest.start()
    await ask_to_mail(nest, "jo@example.com")
    old, new = open_cards(nest)
    assert code_of(old) == code_of(new)

    await nest.press(old, "Approve")
    assert nest.smtp.mails == [] and "older card" in nest.told()

    await nest.press(new, "Approve")
    assert nest.smtp.recipients == ["jo@example.com"]
