import pytest

from chat.room import ping

pytestmark = pytest.mark.asyncio


async def test_history(room):
    assert [text async for text in room.history()] == ["welcome"]


async def test_post(room):
    await room.post("hi")
    assert room.messages.qsize() == 2


async def test_echo(echo):
    reader, writer = echo
    writer.write(b"hi")
    assert await reader.read() == b"HI"


async def test_ping():
    assert await ping() == "pong"
