"""What the value in a cell or a field says: that a task is done, or nothing that a person would read."""

import re
from functools import lru_cache

from crows.lists.reading.markers import split_marker
from crows.lists.reading.names import Role, squash
from crows.lists.reading.wording import means_done


def _words(text: str) -> frozenset[str]:
    return frozenset(map(squash, text.split()))


_TICKED = _words("x true wahr vrai verdadero verdadeiro vero waar истина checked")
_YES = _TICKED | _words("y yes 1 ja j oui sí sim tak evet да так 是 はい 예")
# Beside the words that mean done over a list: these do only as a status.
_ENDED = _words("""
    fixed duplicate wontfix rejected declined abandoned dropped deleted removed merged released obsolete notplanned
    abgeschlossen fertig geschlossen abgebrochen storniert archiviert faite terminée fini fermé clos annulé annulée
    achevé hecha completado completada terminado terminada finalizado finalizada cerrado cerrada cancelado cancelada
    resuelto listo feita concluído concluída fechado fatto fatta completato completata chiuso annullato gedaan voltooid
    afgerond gereed geannuleerd klar klart färdig ferdig færdig valmis tehty zrobione gotowe zakończone ukończone
    hotovo dokončeno kész tamamlandı bitti selesai выполнено выполнена сделано завершено завершена закрыто закрыта
    отменено отменена виконано ολοκληρώθηκε تم مكتمل בוצע הושלם 已关闭 已取消 済 済み 完了済み 완료 완료됨
""")
_OPEN = _words("open opened todo needsaction notstarted incomplete pending unresolved new offen")
_STAGE = re.compile("backlog|ideas|next|upnext|ready|doing|inprogress|wip|(?:in)?review|blocked|waiting|later|notdone")
_EMPTY = frozenset(("false", "0", "none", "null", "no priority", "-", "n/a", "[]", "{}", "☐"))
_DATE = re.compile(
    r"\d{4}[-/.年]\d\d?[-/.月]\d|\d\d?[-/.]\w{1,4}[-/.]\d\d|\d\d?/\d\d?$|\d{10,16}$"
    r"|(?:[^\W\d]{3,9},? ){1,2}\d\d?,? \d{4}|\d\d?(?:\.|st|nd|rd|th)? [^\W\d]{3,9}\.?(?: \d{4}|$)|[A-Z][a-z]{2} \d\d?$"
)
_ID = re.compile(r"#?\d[\d.]*+|[A-Z]{1,10}-?\d++|(?=\D*\d)[\da-fA-F-]{16,}+")
_MACHINE = re.compile(
    r"\d{12,}|(?=\D*\d)[\da-f-]{20,}|(?=\D*\d)[\w+=]{24,}|\d{4}-\d\d-\d\dT[\d:.]++(?:Z|[+-][\d:]++)?"
    r"|https?://(?:api\.|\S{0,200}avatar)\S*+"
)
_SERIAL_DATE = re.compile(r"[3-6]\d{4}(?:[.,]\d++)?")
_DATED = re.compile(r"(\w++)(?: on)?[ :,(–-]++([^)]++)\)?")
_CODE = re.compile(r"-?\d\d?")
_SHORT = 60


def says_done(role: Role, value: str) -> bool:
    return len(value) < _SHORT and _says_done(role, value)


@lru_cache(maxsize=4096)
def _says_done(role: Role, value: str) -> bool:
    word = squash(value)
    if means_done(value) or word in _ENDED:
        return True
    if role is Role.SECTION:
        return False
    if role is Role.STATE and word in _YES and not word.isdigit():
        return True
    if (dated := _DATED.fullmatch(value)) and means_done(dated[1]) and is_date(dated[2]):
        return True
    if role is Role.DONE and ((word in _YES and value[0] != "-") or _is_moment(value)):
        return True
    whole = value.replace(" ", "") in ("100%", "100.0%", "100.00%") or (role is Role.PERCENT and value == "100")
    return whole or word in _TICKED or bool(split_marker(value).done)


def _is_moment(value: str) -> bool:
    # Go programs, gh among them, write "never" as the year 1.
    return (is_date(value) and value[:4] != "0001") or bool(_SERIAL_DATE.fullmatch(value))


def says_open(value: str) -> bool:
    return squash(value) in _OPEN


def is_state(value: str) -> bool:
    return says_open(value) or says_done(Role.STATE, value) or value.lower() in ("false", "in progress", "doing")


def is_stage(value: str) -> bool:
    return is_state(value) or bool(_STAGE.fullmatch(squash(value)))


def plain_number(value: str) -> str:
    """Turn 2.0 back into 2, as it was before a program took its column for numbers."""
    return value[:-2] if value.endswith(".0") and is_code(value[:-2]) else value


def is_code(value: str) -> bool:
    return bool(_CODE.fullmatch(value))


def is_date(value: str) -> bool:
    return bool(_DATE.match(value))


def is_id(value: str) -> bool:
    return len(value) < _SHORT and bool(_ID.fullmatch(value))


def is_empty(value: str) -> bool:
    return not value or value[:_SHORT].lower() in _EMPTY


def is_machine_made(value: str) -> bool:
    return bool(_MACHINE.fullmatch(value[:300]))
