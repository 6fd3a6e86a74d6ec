"""The kinds of value that events and house rules are made of."""

from typing import Annotated

from pydantic import ConfigDict, Field

MAX_NUMBER = 1_000_000
MAX_NAME = 100
# The largest hand that any variant deals.
MAX_TRICKS = 18
STRICT = ConfigDict(strict=True, extra="forbid")

Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME, pattern=r"^[^\x00-\x1f\x7f-\x9f]+$")]
Card = Annotated[str, Field(pattern=r"^([2-9TJQKA][CDHS]|BJ|LJ)$")]
Number = Annotated[int, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Count = Annotated[int, Field(ge=0, le=MAX_NUMBER)]
Positive = Annotated[int, Field(ge=1, le=MAX_NUMBER)]
Tricks = Annotated[int, Field(ge=0, le=MAX_TRICKS)]
