"""Find the embedded model's file, downloading it the first time."""

import logging
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path
from rich.console import Console
from rich.progress import Progress

from crows.errors import CrowsError
from crows.settings import Embedded

READY_MADE = ("ggml-org/SmolLM3-3B-GGUF", "SmolLM3-Q4_K_M.gguf")
MAKERS = "HuggingFaceTB/SmolLM3-3B"
QUANTIZED = "SmolLM3-3B-Q4_0.gguf"


def find_weights(settings: Embedded) -> Path | None:
    if settings.file is not None:
        file = settings.file.expanduser()
        if not file.is_file():
            raise CrowsError(f"embedded.file names {file}, which is not a file.")
        return file
    return next((file for name in (READY_MADE[1], QUANTIZED) if (file := cache_folder() / name).is_file()), None)


def cache_folder() -> Path:
    return user_cache_path("crows", appauthor=False)


def fetch_weights(settings: Embedded, console: Console) -> Path:
    if file := find_weights(settings):
        return file
    folder = cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "download.lock"):
            return find_weights(settings) or _download(folder, console)
    except Exception as error:  # the hub's client raises its HTTP library's errors, and which library varies
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise CrowsError(
            f"Could not fetch the embedded model from huggingface.co ({cause}). "
            "Try again, or set OPENAI_BASE_URL and CROWS_MODEL, or embedded.file."
        ) from None


def _download(folder: Path, console: Console) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download
    from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError

    from crows.models.embedded.quantize import quantize

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    console.print(f"Downloading the embedded model, once (2 GB, kept in {folder}).")
    try:
        return Path(hf_hub_download(*READY_MADE, local_dir=folder))
    except (HfHubHTTPError, EntryNotFoundError):
        console.print("The ready-made file is not served here, so its makers' weights (6 GB) are used instead.")
    source = Path(snapshot_download(MAKERS, allow_patterns=["*.json", "*.jinja", "*.safetensors"]))
    partial = folder / f"{QUANTIZED}.partial"
    with Progress(console=console) as bar:
        task = bar.add_task("Shrinking them to 2 GB", total=None)
        quantize(source, partial, lambda done, total: bar.update(task, completed=done, total=total))
    console.print(f"To get the 6 GB back, delete {source.parent.parent}.")
    return partial.replace(folder / QUANTIZED)
