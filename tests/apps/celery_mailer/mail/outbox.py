SENT = []
BOUNCED = []


def domain(address):
    return address.partition("@")[2]
