from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi.responses import JSONResponse

from notes import routes
from notes.schemas import NoteIn


@asynccontextmanager
async def lifespan(app):
    app.state.notes = [NoteIn(title="Welcome")]
    yield


app = FastAPI(lifespan=lifespan)
app.include_router(routes.router)


@app.exception_handler(IndexError)
def not_found(request, error):
    return JSONResponse({"error": "no such note"}, status_code=404)


@app.middleware("http")
async def no_store(request, call_next):
    response = await call_next(request)
    response.headers["Cache-Control"] = "no-store"
    return response
