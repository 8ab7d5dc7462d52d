from celery import Task, shared_task

from mail import outbox


class Bouncing(Task):
    def on_failure(self, exc, task_id, args, kwargs, einfo):
        outbox.BOUNCED.append(args[0])


@shared_task(base=Bouncing)
def send(address):
    if "@" not in address:
        raise ValueError(address)
    outbox.SENT.append(address)
