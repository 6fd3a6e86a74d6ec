"""The JSON Schema of an event, generated from the models."""

import json
from typing import Any

from pydantic import TypeAdapter

from spades_log.game.rules.house_rules import RULES, Rules
from spades_log.game.variants import VARIANTS
from spades_log.log.events import FORMAT, TaggedEvent


def event_schema() -> dict[str, Any]:
    # In the schema, that model has its event's own name.
    schema = json.loads(json.dumps(TypeAdapter(TaggedEvent).json_schema()).replace("BidEvent", "Bid"))
    models = schema["$defs"]
    for model in models.values():
        model["required"] = ["type", *model.get("required", [])]
        model["additionalProperties"] = False
    models["Bid"]["oneOf"] = [
        {"required": [key], "properties": {key: {"type": "string"}}} for key in ("player", "side")
    ]
    models["Tally"]["anyOf"] = [
        {"required": ["tricks"]},
        {"required": ["from_pad"], "properties": {"from_pad": {"const": True}}},
    ]
    models["Game"]["properties"]["rules"]["anyOf"][0] = {"$ref": "#/$defs/Rules"}
    models["Rules"] = TypeAdapter(Rules).json_schema() | {"additionalProperties": False}
    for name, option in models["Rules"]["properties"].items():
        option["description"] = RULES[name].meaning
        for variant in VARIANTS.values():
            if name in variant.defaults:
                option["description"] += f" With {variant.title}, the default is {json.dumps(variant.defaults[name])}."
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"One event of a spades-log log, format {FORMAT} or earlier",
        "description": "The spelling that spades-log writes. Its readers also take the looser ones in the manual.",
        **schema,
    }


def schema_text() -> str:
    return json.dumps(event_schema(), indent=2) + "\n"
