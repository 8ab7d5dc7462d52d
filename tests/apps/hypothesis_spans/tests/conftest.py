from hypothesis import HealthCheck, Phase, settings

import spans.strategies  # noqa: F401

settings.register_profile(
    "quick",
    max_examples=20,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
