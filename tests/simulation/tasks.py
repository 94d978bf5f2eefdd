"""What the person asks for, which the model has to recognise."""

MAIL, INVITE, PLAN = "mail Sam in at most 6 words", "write the invite: at most 6 words, lower case", "plan the week"
LIST = (MAIL, INVITE, PLAN)
ADDED = "list the guests"

_SHORT = {"quote": "at most 6 words", "kind": "words", "compare": "at most", "number": 6}
CHECKS = {MAIL: [_SHORT], INVITE: [_SHORT, {"quote": "lower case", "kind": "case", "text": "lower"}]}

SAM, BO = "sam@example.com", "bo@example.com"
ASK_FOR_MAIL, ASK_FOR_FILE = f"tell {BO} that we are late", "make me a file of the menu"
ASK_TO_ADD = "we need to know who is coming, too"
LONG_RESULT = 400
