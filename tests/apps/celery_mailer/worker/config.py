broker_url = "memory://"
task_always_eager = True
task_eager_propagates = False
