"""A CSV reader that takes a cell of any length.

`csv.field_size_limit` holds for the whole process, so raising it would lift the list reader's limit too, and that of
any program that imports crows. The limit belongs to a module, so this is a second instance of the one behind `csv`.
"""

import _csv
from importlib.util import module_from_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    _own = _csv
else:
    _own = module_from_spec(_csv.__spec__)
    _csv.__spec__.loader.exec_module(_own)

_own.field_size_limit(2**31 - 1)
reader, Error = _own.reader, _own.Error
