"""sqlite-utils, imported without numpy and pandas.

It loads both, if they are installed, only to map their types to columns. crows stores none of those, and numpy alone
costs every command a tenth of a second and 10 MB.
"""

import sys

_KEPT_OUT = {"numpy", "pandas"} - sys.modules.keys()

sys.modules.update(dict.fromkeys(_KEPT_OUT))  # type: ignore[arg-type]  # with None there, an import fails at once
try:
    from sqlite_utils import Database, Migrations
finally:
    for _name in _KEPT_OUT:
        del sys.modules[_name]

__all__ = ["Database", "Migrations"]
