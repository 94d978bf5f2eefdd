"""Let discord.py use up an allowance that is slow to renew.

Given a longest wait, it refuses any request whose rate limit renews later than that, however much of the limit is
left. The limit on new threads renews in minutes and that on new roles in days, so it would make only the first of each.
"""

from discord.http import HTTPClient, Ratelimit


def spend_in_full(http: HTTPClient) -> None:
    look_up = http.get_ratelimit

    def get_ratelimit(key: str) -> Ratelimit:
        bucket = look_up(key)
        if bucket.remaining > 0 and not bucket.is_expired():
            bucket.expires = None  # the answer to this request sets it again
        return bucket

    http.get_ratelimit = get_ratelimit  # type: ignore[method-assign]
