"""What every table of the site file shares."""

from typing import Literal, get_origin

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator


class KeysDisagree(ValueError):
    """Its message is for the site file. A form shows `on_a_form` beside the box for `key`."""

    def __init__(self, in_the_file: str, key: str, on_a_form: str) -> None:
        super().__init__(in_the_file)
        self.key, self.on_a_form = key, on_a_form


class Settings(BaseModel):
    """An unknown key is a mistake, and a bare number may stand for a name, as in `name = 12`."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )

    @field_validator("*", mode="before")
    @classmethod
    def _choices_in_any_letter_case(cls, value: object, about: ValidationInfo) -> object:
        is_a_choice = get_origin(cls.model_fields[about.field_name or ""].annotation) is Literal
        return value.lower() if is_a_choice and isinstance(value, str) else value
