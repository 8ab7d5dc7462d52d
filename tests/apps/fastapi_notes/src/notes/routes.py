from fastapi import APIRouter

from notes.dependencies import Notebook, User
from notes.schemas import NoteIn, NoteOut

router = APIRouter(prefix="/notes")


@router.post("", status_code=201, response_model=NoteOut)
def create(note: NoteIn, user: User, notes: Notebook):
    """Store a note."""
    notes.append(note)
    return note


@router.get("/{number}")
async def read(number: int, notes: Notebook) -> NoteOut:
    return notes[number]
