"""What the name of a column or of a JSON field means, in any spelling and in the common languages."""

import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache

from crows.lists.reading.markup import tidy


class Role(IntEnum):
    TITLE = auto()
    NAME = auto()  # the title where nothing better is, since it can be a person's
    TEXT = auto()
    STATE = auto()
    DONE = auto()
    PERCENT = auto()
    SECTION = auto()
    PLAN = auto()  # when, who and how urgent: what only a task has
    DETAIL = auto()
    COMMENT = auto()
    SUBTASKS = auto()
    CHECKLIST = auto()
    KIND = auto()
    LEVEL = auto()
    ID = auto()
    PARENT = auto()
    NOISE = auto()
    BLANK = auto()
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class Name:
    label: str
    key: str
    role: Role
    rank: int = 0
    """Among names that could hold the title, the lowest wins."""


# Titles, names and texts stand best first.
_WORDS = {
    Role.TITLE: """
        taskname tasktitle task actionitem todo aufgabenname aufgabe nomdelatâche tâche nombredelatarea nombredetarea
        tarea nomedatarefa tarefa nomeattività attività compito taaknaam taak uppgift oppgave opgave tehtävä zadanie
        úkol feladat görev tugas côngviệc названиезадачи задача задание завдання εργασία مهمة المهمة משימה कार्य
        任务名称 任务 任務 待办事项 待办 事项 タスク名 タスク やること 작업 할일 업무
        title summary cardname cardtitle itemname issuetitle titel titre título titolo tytuł otsikko başlık judul
        заголовок название назва τίτλος العنوان כותרת 标题 標題 タイトル 件名 제목 zusammenfassung résumé resumen resumo
        action àfaire maßnahme acción ação azione actie item what subject betreff objet sujet asunto assunto oggetto
        onderwerp тема issue nextstep deliverable activity activité actividad atividade chore workitem
    """,
    Role.NAME: """
        name displayname nom nombre nome naam namn navn nimi nazwa název имя наименование 名称 名稱 名前 이름
        bezeichnung
    """,
    Role.TEXT: """
        content text taskdescription description desc carddescription textcontent body note detail beschreibung inhalt
        notiz notizen descripción descrição descrizione contenu contenido nota omschrijving beschrijving notitie
        beskrivning beskrivelse kuvaus opis popis açıklama описание заметки опис 描述 内容 备注 備註 説明 詳細 メモ 備考
        설명 내용 메모
    """,
    Role.STATE: """
        status state taskstatus statuscategory resolution statut état estado stato situação zustand stand stan stav tila
        durum статус состояние стан κατάσταση الحالة סטטוס 状态 狀態 状態 ステータス 状況 상태
    """,
    Role.PERCENT: """
        progress percent percentcomplete percentdone percentagecomplete doneratio fortschritt progression avancement
        progreso progresso avanzamento voortgang прогресс 进度 進捗 진행률
    """,
    Role.SECTION: """
        section sectioncolumn column columnname list listname bucket bucketname stage membership abschnitt liste spalte
        lista sección colonne список
    """,
    Role.PLAN: """
        due duedate dueon dueat duedatetime deadline when date priority prio importance owner assignee assigned
        assignedto responsible who fällig fälligam fälligkeit fälligkeitsdatum frist termin datum wann wer priorität
        verantwortlich zuständig échéance datedéchéance datelimite priorité responsable qui quand fecha fechalímite
        fechadevencimiento vencimiento prioridad prazo prioridade responsável scadenza priorità responsabile
        prioriteit eigenaar wie prioritet ansvarig priorytet срок дата приоритет исполнитель ответственный 截止日期
        优先级 负责人 期限 期日 優先度 担当 担当者 마감일 우선순위 담당자
    """,
    Role.DETAIL: """
        label tag category categories project projectname milestone estimate startdate location member blockedby
        kategorie projekt catégorie projet categoría proyecto etiqueta
    """,
    Role.COMMENT: "comment remark annotation kommentar bemerkung commentaire comentario commento комментарий",
    Role.SUBTASKS: "subtask subitem subissue children unteraufgaben soustâche subtarea subtarefa подзадачи",
    Role.CHECKLIST: "checklist checklistitem checkitem step",
    Role.KIND: "type kind issuetype worktype workitemtype typ tipo",
    Role.LEVEL: "indent outlinelevel depth",
    Role.ID: "id gid uid uuid key identifier number no nr taskid issueid issuekey cardid itemid",
    Role.PARENT: "parent parentid parenttask parenttaskid parentissue parentitem parentkey übergeordneteaufgabe",
    Role.NOISE: "meta object datelang deadlinelang reporter author prefs",
}
_DONE = """
    done complete completed finished closed resolved archived trash trashed deleted removed canceled cancelled checked
    erledigt abgeschlossen fertig fait faite terminé terminée hecho hecha completado completada terminado
    feito feita concluído concluída fatto completato klaar gedaan voltooid klar ferdig valmis zrobione hotovo tamamlandı
    готово выполнено сделано виконано 已完成 完成 完了 완료
"""
_MOMENT = "(?:at|on|date|time|datetime|am|le|el|em|时间|日)?"
_NOISE_WORDS = re.compile(
    r"\b(?:g?ids?|uuid|etag|odata|self|avatars?|icon|created|creator|creation|updated|modified|edited"
    r"|viewed|changed|started|triaged|timestamp|time ?zone|pos|sort|rank|votes?|watch(?:ers|es)|reactions?"
    r"|(?:comment|vote|attachment) count|ratio|association|floating|all day|view mode|pinned|html|sla"
    r"|erstellt|créé|creado)\b"
    r"|^(?:is|has|project|completed|cycle|parent|last) |\w (?:email|url)$|^(?:\w+ )?order$"
)
_WORD_EDGE = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")
_LONGEST = 60  # a label is repeated in the notes of every row


def squash(text: str) -> str:
    """The letters and digits alone, so that `dueDate`, `DUE_DATE` and `Due date` are one name."""
    return _squash(text[:_LONGEST])


@lru_cache(maxsize=8192)
def _squash(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


_ROLES = {
    squash(word): (role, rank) for rank, (role, word) in enumerate((r, w) for r in _WORDS for w in _WORDS[r].split())
}
_SAYS_DONE = re.compile(f"(?:is|in|date|due)?(?:{'|'.join(map(squash, _DONE.split()))}){_MOMENT}|check(?:box)?")


def read_name(text: str) -> Name:
    return _read_name(text[:_LONGEST])


@lru_cache(maxsize=8192)
def _read_name(text: str) -> Name:
    label = " ".join(tidy(text.encode(errors="replace").decode()).split())
    key = squash(label)
    if not key:
        return Name(label, key, {"#": Role.ID, "%": Role.PERCENT}.get(label, Role.BLANK))
    if _SAYS_DONE.fullmatch(key):
        return Name(label, key, Role.PERCENT if "%" in label else Role.DONE)
    for spelling in (key, key.removesuffix("s"), key.removesuffix("n"), key.removesuffix("e")):
        if spelling in _ROLES:
            return Name(label, key, *_ROLES[spelling])
    if "(" in label[1:] and (stem := _read_name(label[: label.index("(", 1)].strip())).role is not Role.UNKNOWN:
        return Name(label, key, stem.role, stem.rank)
    noisy = _NOISE_WORDS.search(_WORD_EDGE.sub(" ", label).lower().strip())
    return Name(label, key, Role.NOISE if noisy else Role.UNKNOWN)


def can_be_title(name: Name) -> bool:
    return name.role in (Role.TITLE, Role.NAME, Role.TEXT)


def names_tasks(name: Name) -> bool:
    """Whether a name is used only for tasks, as "To do" is. A "Title" or an "Item" could be a book or a product."""
    return name.role is Role.TITLE and (name.rank < _ROLES["title"][1] or name.key.startswith(("action", "nextstep")))


def is_known(name: Name) -> bool:
    return name.role not in (Role.UNKNOWN, Role.BLANK)


def is_title_name(cell: str) -> bool:
    name = read_name(cell)
    # Notes hold the title only for want of anything else, and so do not show that a row is a header.
    return can_be_title(name) and name.rank < _ROLES["body"][1]
