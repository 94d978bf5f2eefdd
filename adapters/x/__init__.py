"""An account on X."""

from adapters.x.account import XAccount

__all__ = ["XAccount"]
