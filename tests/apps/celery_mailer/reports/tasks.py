from celery.signals import task_postrun

from worker.app import app


@app.task(name="total")
def add_up(numbers):
    return sum(numbers)


@task_postrun.connect
def log_finished(task, **kwargs):
    print("finished", task.name)
