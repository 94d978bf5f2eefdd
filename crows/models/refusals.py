"""Read an endpoint's HTTP error, in each provider's own words, as one of our errors."""

import re
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from crows.models.errors import (
    Busy,
    LimitTooHigh,
    ModelError,
    Passing,
    Refused,
    TooLong,
    ToolsRefused,
    Unanswered,
    WantsResponses,
)
from crows.models.profile import Profile

_NO_CREDIT = re.compile(
    r"insufficient_quota|insufficient (credit|balance|funds)|credit.balance|credits are depleted|API usage limit"
    r"|spend(ing)?.(limit|cap)|key limit exceeded",
    re.IGNORECASE,
)
_NO_MODEL = re.compile(
    r"model_not_found|not_found_error model:|(invalid|unknown) model|model(\b|s/).*\b(not found|not exist)"
    r"|model_decommissioned|model .* no longer available",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(r"(invalid|incorrect).api.key|api.key (not valid|expired)|valid api key", re.IGNORECASE)
_TOO_LONG = re.compile(
    r"context.(length|size|window|limit)|prompt is too long|too many tokens|input token count"
    r"|(input|request).(is )?too.(long|large)|maximum prompt length|reduce the length|>= n_ctx|than max_model_len",
    re.IGNORECASE,
)
_WINDOW = re.compile(
    r"(?:maximum(?: \w+ length is| number of tokens allowed)?|context (?:size|length)(?: of only| of| is)?|n_ctx|>|with"
    r"|configured limit of|max_model_len(?:=max_total_tokens)?)\W{1,3}(\d{4,8})\b"
)
_PLAN = re.compile(r"Limit:? (\d+),\s+Requested:? (\d+)")
_AFFORDS = re.compile(r"can only afford (\d+)")
_MOST_OUTPUT = re.compile(
    r"(\d+), which is the maximum allowed number of output|at most (\d+) (?:completion|output) tokens"
    r"|maxOutputTokens value .* to (\d+) \((exclusive)|tokens\W* must be less than or equal to \W?(\d+)"
    r"|\(OTPM\): Limit (\d+), Requested|range of max_tokens is \[1, (\d+)|maximum output tokens \((\d+)"
)
_BAD_GENERATION = re.compile(r"tool_use_failed|json_validate_failed|error parsing tool call")
_PASSES = re.compile(r"in-flight requests|Context size has been exceeded")
"""OpenRouter's credit and llama.cpp's shared cache, which other calls hold only for now."""
_A_DAILY_WAIT = 900
_MOST_HEARD = 4000  # an error may quote the whole request
_DELAY = re.compile(
    r"""(?:retryDelay\W+|(?:try again|retry) (?:in|after) )(?:(\d+)h)?(?:(\d+)m(?!s))?(?:([\d.]+) ?(ms|s))?""",
    re.IGNORECASE,
)


def read_error(body: object) -> tuple[str, str] | None:
    """The code and message of an error body, which some endpoints send with status 200."""
    if isinstance(body, list) and body:
        body = body[0]
    if not isinstance(body, dict) or body.get("choices"):
        return None
    error = body.get("error") or body.get("detail") or body.get("message")
    if not isinstance(error, dict):
        return (str(body.get("code") or ""), str(error)) if error else None
    # OpenRouter says only "Provider returned error", and wraps the cause.
    raw = error["metadata"].get("raw") if isinstance(error.get("metadata"), dict) else None
    said = filter(None, [error.get("message") or error.get("msg") or error.get("detail"), raw])
    return str(error.get("code") or error.get("type") or ""), ": ".join(map(str, said))


def explain(
    profile: Profile,
    status: int,
    headers: Mapping[str, str],
    body: object,
    *,
    model: str,
    now: float,
    has_answered: bool,
) -> ModelError:
    """The error that an endpoint's refusal stands for. `body` is its JSON, if it has any."""
    code, message = read_error(body) or ("", "")
    for secret in filter(None, (profile.api_key, *profile.headers.values())):
        message = message.replace(secret, "…") if len(secret) > 5 else message
    status, heard = int(code) if status < 300 and code.isdecimal() else status, f"{code} {message}"[:_MOST_HEARD]
    said, where = " ".join(message.split())[:200].rstrip("."), profile.where
    detail = f"HTTP {status}: {said}" if said else f"HTTP {status}"
    refusal = f"{where} refused the request ({detail})."
    asked = _read_wait({name.lower(): value for name, value in headers.items()}, str(body), now)
    if _BAD_GENERATION.search(heard):  # before all else, since it may quote the model
        failed = ToolsRefused(f"{where} could not read what its model wrote (HTTP {status}).", "")
        failed.billed = True
        return failed
    if _PASSES.search(heard):
        return Busy(f"{where} is limiting requests ({detail}).", after=asked)
    if status == 429 and re.search(r"limit: 0\b", heard):
        return ModelError(f'{where} says that the account\'s plan does not include "{model}".', outage=True)
    if status == 401 or _BAD_KEY.search(heard):
        problem = "refused the API key" if profile.api_key else "needs an API key"
        return ModelError(f"{where} {problem} (HTTP {status}). Check OPENAI_API_KEY or model.api_key.", outage=True)
    if limit := _read_limit(refusal, status, heard):
        return limit
    if status == 402 or _NO_CREDIT.search(heard):
        return ModelError(f"{where} says that the account has no credit left ({detail}).", outage=True)
    if status == 403 and not has_answered:  # later, it is more likely about this one prompt
        return ModelError(f"{where} denied access ({detail}). Check OPENAI_API_KEY or model.api_key.", outage=True)
    if status < 500 and profile.api == "compatible" and "v1/responses" in heard:
        return WantsResponses(refusal, heard)
    if status < 500 and status != 429 and _NO_MODEL.search(heard):
        own = profile.named_by_crow
        advice = "`model` in this crow's file" if own else "CROWS_MODEL"
        return ModelError(f'{where} has no model "{model}". Check {advice}.', outage=not own)
    if status == 404 and re.search("no endpoints found that (support|can handle)", heard, re.IGNORECASE):
        return Refused(refusal, heard)
    if status in (404, 405) or 300 <= status < 400:
        advice = "Check CROWS_MODEL, and OPENAI_BASE_URL, which usually ends in /v1."
        return ModelError(f"{where} answered {detail}. {advice}", outage=True)
    if "requires more system memory" in heard:
        return ModelError(f"{where} cannot load the model ({detail}).", outage=True)
    is_lack = status == 500 and re.search("image input|requires --jinja", heard)  # as Ollama and llama.cpp tell of one
    if is_lack or (400 <= status < 500 and status not in (408, 409, 429)):
        return Refused(refusal, heard)
    if status == 429 and "PerDay" in str(body):  # for which Gemini still names a wait of seconds
        return Busy(f"{where} says that today's quota is used up (HTTP 429).", after=max(asked or 0, _A_DAILY_WAIT))
    if status in (429, 529) or (status == 503 and re.search("busy|slot", heard, re.IGNORECASE)):
        return Busy(f"{where} is limiting requests ({detail}).", after=asked)
    # A gateway that gave up waiting says nothing of whether the model ran.
    return (Unanswered if status in (504, 524) else Passing)(f"{where} kept failing ({detail}).", after=asked)


def _read_limit(refusal: str, status: int, heard: str) -> Refused | None:
    error: TooLong | LimitTooHigh
    if affords := _AFFORDS.search(heard):
        error = LimitTooHigh(refusal, heard)
        error.most, error.of_credit = int(affords[1]), True
        return error if error.most >= 256 else None  # with less, the account is out of credit
    if most := _MOST_OUTPUT.search(heard):
        error = LimitTooHigh(refusal, heard)
        error.most = int(next(filter(None, most.groups()))) - bool(most[4])
        return error
    error, plan = TooLong(refusal, heard), _PLAN.search(heard)
    if plan and int(plan[2]) > int(plan[1]):
        error.window, error.of_plan = int(plan[1]), True
    elif status == 413 or (status != 429 and _TOO_LONG.search(heard)):
        error.window = min(map(int, _WINDOW.findall(heard)), default=None)
    else:
        return None
    return error


def _read_wait(headers: Mapping[str, str], body: str, now: float) -> float | None:
    """The wait that a header asks for, or else the body, as Gemini's `retryDelay` and Groq's words do."""
    with suppress(ValueError):
        header = headers.get("retry-after", "")
        if re.fullmatch(r"\d{1,9}(\.\d+)?", header):
            return float(header)
        return max(0, parsedate_to_datetime(header).timestamp() - now)
    for hours, minutes, rest, unit in _DELAY.findall(body):
        with suppress(ValueError):
            if (
                seconds := int(hours or 0) * 3600
                + int(minutes or 0) * 60
                + float(rest or 0) / (1000 if unit == "ms" else 1)
            ):
                return seconds
    return None
