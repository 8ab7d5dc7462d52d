from typing import Annotated

from fastapi import Depends, Header, HTTPException, Request


def current_user(x_user: Annotated[str, Header()] = ""):
    if not x_user:
        raise HTTPException(401)
    return x_user


def notebook(request: Request):
    yield request.app.state.notes


User = Annotated[str, Depends(current_user)]
Notebook = Annotated[list, Depends(notebook)]
