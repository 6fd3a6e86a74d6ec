"""One row of a report or a query."""

import json
import math
from collections.abc import Sequence
from decimal import Decimal


def row_json(columns: Sequence[str], row: Sequence[object]) -> str:
    return json.dumps(_for_json(dict(zip(columns, row, strict=True))), default=str)


def _for_json(value: object) -> object:
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [_for_json(item) for item in value]
    return {str(key): _for_json(item) for key, item in value.items()} if isinstance(value, dict) else value
