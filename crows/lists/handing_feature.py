"""What this part adds to the core."""

from crows.engine.feature import Feature

HANDING = Feature("handing")
