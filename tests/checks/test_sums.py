import pytest

from crows.agent.checks.measuring import Grounds
from crows.agent.checks.mending import mend
from tests.checks.trying import TODAY, check, fault

NINETY = [
    "# 90-minute kickoff\n- Welcome (10 min)\n- Plan (1 hour)\n- Questions (20 minutes)\n\n**Total: 90 minutes**",
    "Kickoff, 90 minutes\nWelcome: 15 min\nPlan: 30 min\nWork: 45 min",
    "- **Duration:** 90 minutes\n- **Room:** 4\n\n## Agenda\n1. Welcome – 10 mins\n2. Work – 1 hr 20 min",
    "1. Welcome (10 min)\n2. Work (80 min)\n   - Alone (30 min)\n   - In pairs (50 min)",
    "**1. Welcome (10 min)**\n**Steps:**\n- Names (5 min)\n- Aims (5 min)\n\n**2. Work (80 min)**\nTake 40 min each.",
    "### Opening (10 min)\n### Work\n- Alone (30 min)\n- In pairs (30 min)\n### Close (20 min)",
    "## First half (40 min)\nTalk.\n\n**Break (10 min)**\n\n## Second half (40 min)",
    "## First half (45 min)\n- a (20 min)\n- b (25 min)\n## Second half (45 min)\nWork.",
    "- Welcome (30 min)\n- 5-minute pitches, 3 mini demos (60 min)\n\n## Notes\n- Come 10 minutes early.",
    "- 30 minutes: welcome\n- Talk in pairs for 20 minutes or so\n- 40 minutes: work",
    "| Part | Minutes |\n|---|---|\n| Welcome | 10 |\n| Work | 80 |\n| **Total** | **90** |",
    "| # | Start | End | Part |\n|---|---|---|---|\n| 1 | 9:00 | 9:10 | Welcome |\n| 2 | 9:10 | 10:30 | Work |",
    "| Minutes | Part |\n|---|---|\n| 0–10 | Welcome |\n| 10–90 | Work |",
    "Minute 0-15: Welcome\nMinute 15-60: Work, 2-3 people\nMinute 60-90: Close",
    "- 0:00–0:10 Welcome\n- 0:10–1:30 Work",
    "- Welcome, 0:10\n- Work, 1:00\n- Close, 0:20",
    "**Time:** 11:30 AM – 1:00 PM\n\n- 11:30–12:15 Plan\n- 12:15–1:00 Lunch\n\nDoors open at 11:00 for all.",
    "- 11:30 a.m. to 12:45 p.m.: Plan\n- 12:45 p.m. to 1 p.m.: Close\n\nNext meeting: 4:00 pm",
    "- 9–9:30am Welcome\n- 9:30–10 Plan\n- 10–10:30am Close",
    "- 23:30–00:15 Deploy\n- 00:15–01:00 Watch",
    "## 9:00–9:30 Plan\n- 9:00 Aims\n- 9:10 Risks\n- 9:20 Dates\n## 9:30–10:30 Work",
    "- 9:00 Welcome\n- 9:15 Work\n- 10:15 Close",
    "- 9:00 Welcome\n- 9:15 Work\n- 10:30 End",
    "- 9:00 Welcome (15 min)\n- 9:15 Work (75 min)",
    "1. Welcome (30 min)\n2. Work (60 min)\n### Afterwards\n- Recap (within 24 hours)\n- Drinks (30 min)",
    "1. **Welcome**\n   - Length: 30 minutes\n2. **Work**\n   - Length: 60 minutes\n\nKeep 15 minutes for talk.",
    "In 90 minutes: welcome (10 min), goals (30 min) and work (50 min).",
    "9.00 Welcome\n9.15 Work\n10.30 End",
    "- 14.00–14.15 Uhr Begrüßung\n- 14.15–15.30 Uhr Arbeit",
    "1. Begrüßung (ca. 15 Min.)\n2. Arbeit (1 Std. 15 Min.)",
    "- 9h – 9h15 : Accueil\n- 9 h 15 à 10 h 30 : Atelier",
    "- Accueil (15 min)\n- Atelier (1h15)",
    "- De 16:00 a 16:30: Bienvenida (30 minutos)\n- De 16:30 a 17:30: Taller (1 hora)",
    "・10時〜10時15分 挨拶\n・10時15分〜11時半 作業",
    "1. 挨拶（15分）\n2. 作業（1時間15分）",
    "- Welcome (30\u202fmin)\r\n- Work (60\u2011minute block)\r\n",
]


@pytest.mark.parametrize("agenda", NINETY)
def test_an_agenda_that_adds_up_passes(agenda):
    assert fault(check("minutes", 90), agenda) == ""
    assert fault(check("minutes", 200), agenda) != ""


@pytest.mark.parametrize(
    ("agenda", "minutes"),
    [
        ("# 90-minute kickoff\n- 8:00–8:30 Welcome\n- 8:30–10:00 Plan\n- 10:00–10:30 Close", 150),
        ("Time: 8:00–9:30\n8:00 AM - 9:00 AM Plan\n9:00 AM - 10:30 AM Work", 150),
        ("1. **8:00 AM** Welcome\n2. **9:00 AM** Work\n3. **10:30 AM** End", 150),
        ("- 11:00–12:30 Plan\n- 12:30–1:30 Lunch", 150),
        ("- 9:00–9:30 Plan (30 min)\n- 9:30–10:30 Work (45 min)", 75),
        ("- Welcome (10 min)\n- Work (90 min)\n- Close (10 min)", 110),
        ("- Welcome (20 min)\n- Plan (25 min)\n- Work (55 min)\n- Total: 90 min", 100),
        ("- Welcome (10 min)\n- Plan (20 min)\n- Work (30 min)", 60),
        ("# 75-minute plan\n- Plan (30 min)\n- Work (45 min)\n\nTotal: 75 min", 75),
        ("- 0–30 min Plan\n- 30–120 min Work", 120),
        ("- 9h00-10h00 Accueil\n- 10h00-11h30 Atelier", 150),
    ],
)
def test_an_agenda_that_does_not_is_told_how_long_it_runs(agenda, minutes):
    assert fault(check("minutes", 90), agenda) == f"it runs {minutes} minutes, not 90"


def test_an_agenda_without_times_is_told_so():
    assert fault(check("minutes", 90), "# 90 minutes\n- Plan\n- Work") == "its parts have no times to add up"


@pytest.mark.parametrize(
    ("agenda", "after"),
    [
        ("- a (20 min)\n- b (2 hours)\n- c (40 minutes)", "- a (10 min)\n- b (60 min)\n- c (20 minutes)"),
        ("- Talk (25 min)\n- b (10 min)\n- c (10 min)", "- Talk (25 min)\n- b (30 min)\n- c (35 min)"),
        ("|a|min|\n|-|-|\n|b|10|\n|c|20|", "|a|min|\n|-|-|\n|b|30|\n|c|60|"),
        ("- 9:00 a (10 min)\n- 9:10 b (20 min)", None),
        ("- 0-10 min a\n- 10-30 min b", None),
    ],
)
def test_lengths_are_fitted_but_for_those_given_and_those_pinned_to_a_clock(agenda, after):
    grounds = Grounds(TODAY, "A 90-minute meeting with a 25-minute talk")

    assert mend([check("minutes", 90)], agenda, grounds, boldly=True) == (after or agenda)
    assert mend([check("minutes", 90)], agenda, grounds) == agenda


@pytest.mark.parametrize(
    "budget",
    [
        "# A $2,000 party\n- Hall: $800\n- Food: $1,200\n\n**Total: $2,000**",
        "- Food: $600 (40 × $15)\n- Drinks: 40 × $10 = $400\n- Hall – $1k, with a $200 deposit",
        "- Cake: $100\n- Music: $200\n- Drinks: $300\n- Hall: $1,400\n- Total: $2,000\n- Each guest: $50",
        "- **Hall: $800**\n  - Rent: $700\n  - Cleaning: $100\n- **Food: $1,200**\n  - Dinner: $1,200",
        "### Hall ($800)\n- Rent: $700\n- Cleaning: $100\n### Food ($1,200)\n\n## Tips\n- Save $100 by baking.",
        "## Hall\n- Rent: $700\n- Cleaning: $100\n- Subtotal: $800\n## Food\n- Dinner: $1,200\n- Subtotal: $1,200",
        "Hall $1,900\nFood $250.50\nDiscount -$150.50",
        "| Item | Qty | Each | Cost | Share | Note |\n|-|-|-|-|-|-|\n| Food | 40 | $30 | $1,200 | 60% | or $25 each |\n"
        "| Hall | 1 | $800 | $800 | 40% | |\n| **Total** | | | **$2,000** | 100% | |\n\nThat is $50 a head.",
        "| Item | Cost (€) | Left |\n|-|-|-|\n| Hall | 800 | 1200 |\n| Food | 900 | 300 |\n| Cake | 300 | 0 |",
        "| Item | Cost |\n|-|-|\n| Rent | $700 |\n| Cleaning | $100 |\n| **Hall** | **$800** |\n| Food | $1,200 |",
        "1. Saal: 1.250 €\n2. Essen: 749,50 €\n3. Kerzen: 0,50 €\n\nSumme: 2.000 €",
        "- Hall: $700–$800\n- Food: $1,000-1,200\n\n**Per person:** $50",
        "- Salle : 1 250 €\n- Repas : 750 €",
        "・会場：1,500円\n・食事：500円\n合計：2,000円",
        "1. Hall, 12 March 2026: 800\n2. Food for 40: 1200",
    ],
)
def test_a_budget_that_adds_up_passes(budget):
    assert fault(check("total", 2000), budget) == ""
    assert fault(check("total", "under", 2000), budget).endswith("add up to 2,000, not under 2,000")


@pytest.mark.parametrize(
    ("budget", "amounts"),
    [
        ("- Hall: $900\n- Food: $1,200\n\n**Total: $2,000**", "(900 + 1,200) add up to 2,100"),
        ("- Hall: $900\n- Food: $1,200\n- Total: $2,100", "(900 + 1,200) add up to 2,100"),
        ("- Cake: $500\n- Food: $600\n- Hall: $1,100", "(500 + 600 + 1,100) add up to 2,200"),
        ("|a|Each|Cost|\n|-|-|-|\n|Food|$90|$3,600|\n|Hall|$1,800|$1,800|", "(3,600 + 1,800) add up to 5,400"),
    ],
)
def test_a_budget_that_runs_over_is_told_its_sum(budget, amounts):
    assert fault(check("total", "at most", 2000), budget) == f"its amounts {amounts}, not at most 2,000"


def test_shares_add_up_to_a_hundred():
    assert fault(check("total", 100), "- Rent: 60% ($1,200)\n- Food: 40% ($800)") == ""
    assert fault(check("total", 100), "- Rent: 60%\n- Food: 50%") == "its amounts (60 + 50) add up to 110, not 100"
