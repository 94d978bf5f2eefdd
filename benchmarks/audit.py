"""How often `crows audit` agrees with the labels in a file, by default the model-labelled tests/data/promises.jsonl."""

import json
import subprocess
import sys
from pathlib import Path

FILE = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent / "tests/data/promises.jsonl"

if __name__ == "__main__":
    labels = {row["id"]: row["open"] for row in map(json.loads, FILE.read_text("utf-8").splitlines())}
    run = subprocess.run([sys.executable, "-m", "crows", "audit", FILE, "--json"], stdout=subprocess.PIPE, check=True)
    found = {row["id"]: row["open"] for row in map(json.loads, run.stdout.splitlines())}
    missed = sum(labels[key] and not found[key] for key in labels)
    needless = sum(found[key] and not labels[key] for key in labels)
    right, owed = len(labels) - missed - needless, sum(labels.values())
    print(f"Right: {right} of {len(labels)} ({right / len(labels):.0%})")
    print(f"Missed: {missed} of {owed} open promises. Needless nudges: {needless} of {len(labels) - owed}.")
