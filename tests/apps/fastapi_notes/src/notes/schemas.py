from pydantic import BaseModel, Field, computed_field, field_validator


class Tag(BaseModel):
    label: str = Field(max_length=8)


class NoteIn(BaseModel):
    """A note as a client sends it."""

    title: str
    tags: list[Tag] = []

    @field_validator("title")
    @classmethod
    def trim(cls, title):
        return title.strip()


class NoteOut(NoteIn):
    @computed_field
    @property
    def length(self) -> int:
        return len(self.title)
