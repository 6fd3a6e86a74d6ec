"""A report's figures as text, in the formats that its columns declare."""

from collections.abc import Mapping
from typing import Any

from spades_log.game.bids import Bid, format_bid
from spades_log.game.cards import format_card
from spades_log.store.report import Column


def format_cell(column: Column, row: Mapping[str, Any]) -> str:
    value = row[column.name]
    if value is None:
        return "-"
    match column.format:
        case "text":
            return str(value)
        case "count":
            return f"{value:,}"
        case "whole":
            return f"{value:.0f}"
        case "decimal":
            return f"{value:.2f}"
        case "percent":
            return f"{value:.0%}"
        case "range":
            return f"{100 * value:.0f}–{row['high']:.0%}"
        case "span":
            return f"{value:.0f}–{row['high']:.0f}"
        case "card":
            return format_card(value)
        case "choice":
            return _choice(value, row)
        case "kind":
            return str(value).replace("_", " ").title()


def _choice(choice: str, row: Mapping[str, Any]) -> str:
    if row["decision"] == "bid":
        return f"bid {format_bid(Bid(int(choice)))}"
    return format_card(choice) if row["decision"] == "play" else choice


def is_words(column: Column) -> bool:
    return column.format in ("text", "card", "choice", "kind")
