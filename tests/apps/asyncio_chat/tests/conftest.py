import asyncio
import socket

import pytest_asyncio

from chat.room import Echo, Room


@pytest_asyncio.fixture
async def room():
    async with Room() as opened:
        yield opened


@pytest_asyncio.fixture(name="echo")
async def connect_to_echo():
    server, client = socket.socketpair()
    await asyncio.get_running_loop().connect_accepted_socket(Echo, server)
    reader, writer = await asyncio.open_connection(sock=client)
    yield reader, writer
    writer.close()
