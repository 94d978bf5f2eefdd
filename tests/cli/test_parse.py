import json

PROSE = "We met on Tuesday.\nSales were flat.\nTom will send the deck."


async def test_parse_says_when_it_is_only_guessing(crows):
    words = await crows("parse", "-", stdin=PROSE)
    data = await crows("parse", "-", "--json", stdin=PROSE)

    assert words.out.splitlines()[-1].startswith("Not sure")
    assert json.loads(data.out)["sure"] is False
    assert data.err.startswith("Not sure")
    assert (words.code, data.code, crows.model.calls) == (0, 0, [])


async def test_parse_raises_no_doubt_about_a_plain_list(crows):
    words = await crows("parse", "-", stdin="- pack\n- book")
    data = await crows("parse", "-", "--json", stdin="- pack\n- book")

    assert words.out == "#1 pack\n#2 book\n"
    assert (json.loads(data.out)["sure"], data.err) == (True, "")
