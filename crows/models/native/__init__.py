"""Anthropic's, Google's and OpenAI's own APIs, through pydantic-ai. It is slow to import, so import it when needed."""

from crows.models.native.model import NativeModel

__all__ = ["NativeModel"]
