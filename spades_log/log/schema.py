"""The JSON Schema of an event, generated from the models."""

import json
from typing import Any

from pydantic import TypeAdapter

from spades_log.game.events import FORMAT
from spades_log.game.rules import FOUR_SEAT_DEFAULTS, OPTIONS, Rules
from spades_log.log.parse import event_adapter


def event_schema() -> dict[str, Any]:
    schema = event_adapter().json_schema()
    models = schema["$defs"]
    for model in models.values():
        model["required"] = ["type", *model.get("required", [])]
        model["additionalProperties"] = False
    models["Bid"]["oneOf"] = [
        {"required": [key], "properties": {key: {"type": "string"}}} for key in ("player", "side")
    ]
    models["Game"]["properties"]["rules"]["anyOf"][0] = {"$ref": "#/$defs/Rules"}
    models["Rules"] = TypeAdapter(Rules).json_schema() | {"additionalProperties": False}
    for name, option in models["Rules"]["properties"].items():
        option["description"] = OPTIONS[name].metadata["description"]
        if name in FOUR_SEAT_DEFAULTS:
            option["description"] += f" With four players the default is {json.dumps(FOUR_SEAT_DEFAULTS[name])}."
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"One event of a spades-log log, format {FORMAT}",
        "description": "The spelling that spades-log writes. Its readers also take the looser ones in the manual.",
        **schema,
    }


def schema_text() -> str:
    return json.dumps(event_schema(), indent=2) + "\n"
