"""A file's name is a nest's own, so no harness may repeat it."""

import pytest

from crows.domain.flock import roster
from crows.events.people import Attachment
from crows.features.tuning.cases import Case
from crows.features.tuning.privacy import Leak, Privacy


async def test_a_variant_may_not_name_a_cases_file(nest):
    case = Case(key="L1#1", task="sum it up", files=[Attachment(name="attached/3-layoffs.xlsx", text="a")])
    privacy = Privacy([case], roster.named(nest.app.db, "Quill"))

    privacy.check("Open any xlsx first.")
    with pytest.raises(Leak, match="layoffs xlsx"):
        privacy.check("Open layoffs.xlsx first.")
