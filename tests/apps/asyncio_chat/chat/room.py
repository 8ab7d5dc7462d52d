import asyncio


class Room:
    async def __aenter__(self):
        self.messages = asyncio.Queue()
        await self.post("welcome")
        return self

    async def __aexit__(self, *error):
        self.messages = None

    async def post(self, text):
        await self.messages.put(text)

    async def history(self):
        while not self.messages.empty():
            yield await self.messages.get()


class Echo(asyncio.Protocol):
    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        self.transport.write(data.upper())
        self.transport.close()


async def ping():
    return "pong"
