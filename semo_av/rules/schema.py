"""The keys of a rule file, for checking files and for editors' JSON Schema."""

from functools import reduce
from operator import getitem
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, WithJsonSchema, model_validator

from semo_av.errors import RuleError, unknown
from semo_av.rules.documents import Place, key_form

FORMAT_VERSION = 2
"""A set of format 1 is read against the norms of releases up to 0.2.0, which it was written for."""

Region = Literal["mouth", "brows", "eyes", "cheeks", "nose", "head", "voice", "other"]
REGIONS: tuple[Region, ...] = get_args(Region)
"""In the order in which explanations give them."""


def _decimal_point(value: Any) -> Any:
    return value.replace(",", ".").replace("−", "-") if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value


def _keyed(value: Any) -> Any:
    names = _listed(value)
    return {key_form(str(name)): {} for name in names} if isinstance(names, list) else value


_Lower = BeforeValidator(lambda value: value.casefold() if isinstance(value, str) else value)
Number = Annotated[float, Field(ge=-1e6, le=1e6), BeforeValidator(_decimal_point)]
Amount = Annotated[float, Field(ge=0, le=1000), BeforeValidator(_decimal_point)]
Names = Annotated[list[str], BeforeValidator(_listed, json_schema_input_type=str | list[str])]
Combine = Annotated[Literal["sum", "mean"], _Lower]
When = Annotated[Any, WithJsonSchema({"type": ["object", "array"], "format": "when"})]


class Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Ramp(Keys):
    """A degree of truth: 0 at `from`, 1 at `to` and beyond. With the fade keys it returns to 0 further on."""

    start: Number = Field(alias="from")
    to: Number
    fade_from: Number | None = None
    fade_to: Number | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        direction = self.to - self.start
        if not direction:
            raise ValueError("'from' and 'to' must differ")
        if self.fade_from is None or self.fade_to is None:
            if self.fade_from != self.fade_to:
                raise ValueError("'fade_from' and 'fade_to' go together")
        elif (self.fade_from - self.to) * direction < 0 or (self.fade_to - self.fade_from) * direction <= 0:
            raise ValueError("'from', 'to', 'fade_from' and 'fade_to' must run in one direction")
        return self


class Weighted(Keys):
    term: str | None = Field(None, alias="is", description="A graded term, such as 'highest'.")
    weight: Number = 1


class Affect(Keys):
    """Where an emotion lies on the two scales, each from -1 to 1."""

    valence: Number | None = None
    arousal: Number | None = None


class UnitKeys(Keys):
    """A named combination of cues, from 0 to 1: an action unit, or a pattern in the voice."""

    id: str = Field(min_length=1)
    name: str = ""
    region: Annotated[Region, _Lower] = "other"
    facs: str = Field("", description="The nearest FACS unit.")
    note: str = ""
    expressive: bool = Field(True, description="Whether the unit counts toward a frame's expression strength.")
    episodes: bool = Field(False, description="Whether its episodes are listed and counted.")
    present_from: Number = Field(0.2, gt=0, lt=1, description="The value from which the unit counts as present.")
    held_s: Amount = Field(0, description="Movements shorter than this are ignored.")
    held_speaking_s: Amount = Field(0, description="The same, while the person speaks.")
    combine: Combine = "sum"
    when: When = None


class RuleKeys(Keys):
    """Adds weight × (base + each condition's weight × its truth) to the log score of its emotions."""

    id: str = Field(min_length=1)
    source: str = Field("", description="Where the rule comes from.")
    note: str = ""
    emotion: Names = []
    weight: Number = 1
    base: Number = 0
    combine: Combine = "sum"
    when: When = None


class RuleFile(Keys):
    format: int = Field(FORMAT_VERSION, ge=1, le=FORMAT_VERSION)
    description: str = ""
    extends: str = Field("", description="'thesis', 'default', or a folder relative to this one.")
    remove: Names = Field([], description="Ids of inherited rules and units to drop; * matches anything.")
    emotions: Annotated[
        dict[str, Affect], BeforeValidator(_keyed, json_schema_input_type=dict[str, Affect] | list[str])
    ] = {}
    terms: dict[str, Ramp] = {}
    units: list[UnitKeys] = []
    rules: list[RuleKeys] = []
    fusion: dict[str, Amount] = Field({}, description="The weight of each source of evidence.")
    prior: dict[str, Annotated[Amount, Field(gt=0)]] = Field({}, description="How common each emotion is taken to be.")
    reliability: dict[Literal["voice", "face"], When] = {}
    settings: dict[str, Amount] = {}


_Model = TypeVar("_Model", bound=Keys)
_INNER: dict[str, type[Keys]] = {"units": UnitKeys, "rules": RuleKeys, "terms": Ramp, "emotions": Affect}


def validate(model: type[_Model], content: Any, place: Place) -> _Model:
    """Check content against a model, and report every mistake with its line."""
    try:
        return model.model_validate(content)
    except ValidationError as error:
        mistakes = dict.fromkeys(_mistake(model, content, detail, place) for detail in error.errors()[:20])
        raise RuleError("\n".join(mistakes)) from error


def _mistake(model: type[Keys], content: Any, detail: Any, place: Place) -> str:
    keys = detail["loc"]
    for key in keys:
        place = place[key]
    if detail["type"] == "extra_forbidden":
        owner = _INNER[keys[0]] if len(keys) > 1 else model
        cause = _stray_key(keys[-1], owner, reduce(getitem, keys[:-1], content))
    elif detail["type"] == "missing":
        cause = f"'{keys[-1]}' is missing"
    elif detail["type"] == "value_error":
        cause = str(detail["ctx"]["error"])
    elif detail["type"] == "model_type":
        cause = "expected lines of the form 'key: value'"
    else:
        found = f", not '{detail['input']}'" if isinstance(detail["input"], str) else ""
        cause = f"'{keys[-1]}' {detail['msg'].removeprefix('Input ')}{found}"
    return str(place.error(cause))


def _stray_key(key: str, owner: type[Keys], given: Any) -> str:
    known = [field.alias or name for name, field in owner.model_fields.items()]
    earlier = [name for name in list(given)[: list(given).index(key)] if name in known]
    cause = unknown("key", key, known)
    if earlier[-1:] == ["when"] and not (given["when"] and cause.endswith("?")):
        return f"'{key}' is level with 'when'; indent each condition further than 'when'"
    if owner is RuleFile and key in {*RuleKeys.model_fields, *UnitKeys.model_fields}:
        return f"'{key}' belongs to a rule or a unit; indent it as far as that one's 'id'"
    return cause


def json_schema() -> dict[str, Any]:
    """The schema of a rule file: a mapping of sections, or a bare list of rules."""
    when = {"$ref": "#/$defs/When"}
    schema = _with_when(RuleFile.model_json_schema(), when)
    definitions = schema.pop("$defs")
    keys = Ramp.model_json_schema()["properties"] | Weighted.model_json_schema()["properties"]
    definitions["Condition"] = {
        "anyOf": [{"type": ["string", "number"]}, {"type": "object", "properties": keys, "additionalProperties": False}]
    }
    definitions["When"] = {
        "type": ["object", "array"],
        "items": {"anyOf": [{"type": "string"}, when]},
        "patternProperties": {"^(all|and|any|or|not|of)$": {"anyOf": [{"type": "string"}, when]}},
        "additionalProperties": {"$ref": "#/$defs/Condition"},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "semo-av rule file",
        "anyOf": [schema, schema["properties"]["rules"]],
        "$defs": definitions,
    }


def _with_when(schema: Any, when: dict[str, str]) -> Any:
    """Pydantic refuses a reference that it did not make, so the recursive one is put in afterwards."""
    if not isinstance(schema, dict):
        return schema
    return when if schema.get("format") == "when" else {key: _with_when(item, when) for key, item in schema.items()}
