"""Public tasks, each with the code that judges an answer to it."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

_NUMBER = r"-?\d[\d,]*(?:\.\d+)?"
_NEED_NLTK = ("length_constraints:number_sentences", "change_case:capital_word_frequency")


@dataclass(frozen=True)
class Task:
    line: int
    text: str
    is_right: Callable[[str], bool]


def _rows(folder: Path, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    files = sorted(folder.glob(f"{name}*.jsonl"))
    lines = (line for file in files for line in file.read_text(encoding="utf-8").split("\n") if line.strip())
    return enumerate(map(json.loads, lines))


def _gives(target: float, answer: str) -> bool:
    """Whether the target is an answer's last number, or the last one that it boxes or puts in bold."""
    plain = re.sub(r"\{,\}|\\[,!]", "", answer)
    marked = " ".join(re.findall(r"\\boxed\{.*|\*\*[^*\n]+\*\*", plain))
    last = [number for text in (plain, marked) for number in re.findall(_NUMBER, text)[-1:]]
    return any(abs(float(number.replace(",", "")) - target) < 0.01 for number in last)


def gsm_hard(folder: Path) -> list[Task]:
    """Only the problems whose target is a positive whole number, since the others make no sense in their story."""
    sensible = ((line, row) for line, row in _rows(folder, "gsm-hard") if row["target"] > 0 and not row["target"] % 1)
    return [Task(line, row["input"], partial(_gives, row["target"])) for line, row in sensible]


def _follows(row: dict[str, Any], answer: str) -> bool:
    with patch("nltk.download"):
        from if_verifiable import IFEvalSample, evaluate_output_for_sample
        from langdetect import DetectorFactory

        DetectorFactory.seed = 0
        sample = IFEvalSample(row["key"], row["prompt"], row["instruction_id_list"], row["kwargs"])
        return bool(answer.strip() and evaluate_output_for_sample("ifeval", sample, answer)[1].binary_strict)


def ifeval(folder: Path) -> list[Task]:
    """Judged strictly, on every constraint. Those whose judge needs a further download are left out."""
    rows = ((line, row) for line, row in _rows(folder, "ifeval") if not {*_NEED_NLTK} & {*row["instruction_id_list"]})
    return [Task(line, row["prompt"], partial(_follows, row)) for line, row in rows]


SETS = {"gsm-hard": gsm_hard, "ifeval": ifeval}
