"""Providers' errors, cut down to the words that tell them apart."""

import pytest

from crows.models.profile import Profile
from crows.models.refusals import explain


def read(status, message, code=None):
    profile, body = Profile("http://model.invalid/v1", "a-key", "m"), {"error": {"message": message, "code": code}}
    return explain(profile, status, {}, body, model="m", now=0, has_answered=True)


@pytest.mark.parametrize(
    ("status", "message", "code", "kind", "facts"),
    [
        (
            400,
            "exceed the configured limit of 922000 tokens",
            "context_length_exceeded",
            "TooLong",
            {"window": 922_000},
        ),
        (400, "loaded with context length of only 2048 tokens", None, "TooLong", {"window": 2048}),
        (400, "n_keep (15028) >= n_ctx (7424)", None, "TooLong", {"window": 7424}),
        (400, "greater than max_model_len=max_total_tokens=4096", None, "TooLong", {"window": 4096}),
        (413, "(TPM): Limit 8000, Requested 9000", None, "TooLong", {"window": 8000, "of_plan": True}),
        (429, "(OTPM): Limit 1000, Requested 1582", None, "LimitTooHigh", {"most": 1000}),
        (
            400,
            "`max_tokens` must be less than or equal to `4096`, `context_window`",
            None,
            "LimitTooHigh",
            {"most": 4096},
        ),
        (400, "valid range of max_tokens is [1, 8192]", None, "LimitTooHigh", {"most": 8192}),
        (400, "exceeds model's maximum output tokens (65536)", None, "LimitTooHigh", {"most": 65_536}),
        (429, "(OTPM): Limit 1000, Used 900, Requested 500. Try again in 1m2.5s", None, "Busy", {"after": 62.5}),
        (429, "GenerateRequestsPerDay. Please retry in 5s", None, "Busy", {"after": 900}),
        (402, "given your current in-flight requests", None, "Busy", {}),
        (500, "Context size has been exceeded.", None, "Busy", {}),
        (500, "error parsing tool call: raw='an invalid API key'", None, "ToolsRefused", {"billed": True}),
        (400, "Failed to generate JSON", "json_validate_failed", "ToolsRefused", {"billed": True}),
    ],
)
def test_an_error_is_read_with_its_figure(status, message, code, kind, facts):
    error = read(status, message, code)

    assert (type(error).__name__, {name: getattr(error, name) for name in facts}) == (kind, facts)


@pytest.mark.parametrize(
    ("status", "message", "code", "cause"),
    [
        (429, "No credits remaining", "credit_balance_exhausted", "no credit left"),
        (429, "reached its monthly spending limit", None, "no credit left"),
        (403, "Key limit exceeded (total limit)", None, "no credit left"),
        (429, "free_tier_requests, limit: 0, model: m. Please retry in 40s", None, 'plan does not include "m"'),
        (400, "It is no longer supported", "model_decommissioned", 'has no model "m"'),
        (500, "model requires more system memory", None, "cannot load the model"),
    ],
)
def test_what_no_wait_can_mend_is_an_outage_that_names_its_cause(status, message, code, cause):
    error = read(status, message, code)

    assert type(error).__name__ == "ModelError" and error.outage and cause in str(error)
