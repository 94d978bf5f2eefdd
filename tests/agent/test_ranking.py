import random

import pytest

from crows.agent.ranking import GAP, passages, rank

FILLER = "The parties shall meet each month and keep a record of the meeting. "


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("refunding policies", "Our refund policy"),
        ("cafe", "Le CAFÉ du coin"),
        ("café", "cafe\u0301 noir"),
        ("STRASSE", "Die Straße"),
        ("καφες", "Ο καφές"),
        ("issue", "tracker_list_issues"),
        ("pull request", "createPullRequest"),
        ("server", "HTTPServer"),
        ("github", "GitHub"),
        ("sendMail", "send a mail"),
        ("退款政策", "这是我们的退款政策和条款"),
        ("猫", "我的猫很可爱"),
        ("pdf", "请看这个PDF文件"),
        ("ポリシー", "返金ポリシーを書く"),
        ("นโยบาย", "เขียนนโยบายการคืนเงิน"),
        ("정책", "환불 정책을 작성"),
        ("नीति", "वापसी नीति"),
        ("shipped", "🥳shipped❤️"),
    ],
)
def test_a_word_is_found_however_it_is_written(query, text):
    assert rank(query, ["unrelated words", "天气 नेता", text, ""]) == [2]


def test_rare_words_count_most_and_equals_keep_their_order():
    assert rank("the policy", ["the the the", "the policy is here"]) == [1, 0]
    assert rank("agenda", ["an agenda", "a menu", "an agenda"]) == [0, 2]
    assert rank("", ["a"]) == rank("?!", ["a ?!"]) == rank("a", []) == []
    assert rank(" ".join(f"w{n}" for n in range(3000)), ["w", "w2999"]) == [1]


def test_a_query_is_words_and_never_syntax():
    texts = ["cats", "dogs", "catsup", "not near"]
    assert sorted(rank('cats NOT "dogs', texts)) == [0, 1, 3]
    assert rank("cats* ^( body: \x00 \ud83d '", texts) == [0]


def test_passages_keep_the_texts_order_and_pages_and_mark_the_gaps():
    pages = [FILLER * 30] * 20
    pages[11] = FILLER * 15 + "A deposit is held. " + FILLER * 15
    pages[19] += "The deposit is forfeited after 45 days."
    text = "\n".join(f"[Page {number}]\n{page}" for number, page in enumerate(pages, 1))

    found = passages(text, "forfeit deposit", 2000)

    assert found.startswith(f"{GAP}\n[Page 12]\n") and found.endswith("forfeited after 45 days.")
    assert found.index("A deposit is held.") < found.index(f"{GAP}\n[Page 20]\n")
    assert "45 days" in passages(text, "When is the deposit forfeited?", 300)
    assert passages(text, "zebra", 40) == f"[Page 1]\nThe parties shall meet\n{GAP}"
    assert "[Slide 12, hidden]" in passages(text.replace("Page 12", "Slide 12, hidden"), "held", 300)
    assert passages(text, "zebra", len(text)) == text
    assert "押金不退" in passages("双方每月开会。" * 200 + "押金不退。" + "双方每月开会。" * 200, "押金", 100)


def test_passages_always_fit_and_hold_only_the_texts_own_words():
    dice = random.Random(1)
    words = ["cat ", "dog. ", "\n", "\n[Page 7]\n", "\n[Page 120]\r\n", "猫", "。", "x" * 50, " ", '"', "é", "aB"]
    for _ in range(150):
        text, chars = "".join(dice.choices(words, k=80)), dice.randrange(400)
        found = passages(text, "".join(dice.choices(words, k=2)), chars)
        assert len(found) <= chars
        assert all(line in text for line in found.split("\n") if line != GAP)
