"""The projects that are measured: pinned source distributions, and two generated ones."""

from dataclasses import dataclass

PYTEST = "pytest==8.4.2"


@dataclass(frozen=True)
class Spec:
    name: str
    version: str = ""
    sha256: str = ""
    packages: tuple[str, ...] = ()  # folders of non-test code, from the root
    requires: tuple[str, ...] = ()  # what the tests need besides pytest
    pytest_args: tuple[str, ...] = ()
    # Tests slower than this many seconds are left out of the mutant runs.
    slow: float = 0.5
    modules: int = 0  # for a generated project, its size


SPECS = {
    spec.name: spec
    for spec in (
        Spec(
            "flask",
            "3.1.3",
            "0ef0e52b8a9cd932855379197dd8f94047b359ca0a78695144304cb45f87c9eb",
            ("src/flask",),
            requires=("asgiref==3.9.1", "python-dotenv==1.1.1", "click==8.2.1", "werkzeug==3.1.3"),
        ),
        Spec(
            "click",
            "8.4.2",
            "9a6cea6e60b17ebe0a44c5cc636d94f09bd66142c1cd7d8b4cd731c4917a15f6",
            ("src/click",),
        ),
        Spec(
            "marshmallow",
            "3.23.0",
            "98d8827a9f10c03d44ead298d2e99c6aea8197df18ccfad360dae7f89a50da2e",
            ("src/marshmallow",),
            requires=("simplejson==3.20.1", "tzdata==2025.2"),
        ),
        Spec(
            "cookiecutter",
            "2.7.1",
            "ca7bb7bc8c6ff441fbf53921b5537668000e38d56e28d763a1b73975c66c6138",
            ("cookiecutter",),
            requires=("pytest-cov==6.2.1", "pytest-mock==3.14.1", "freezegun==1.5.5"),
            pytest_args=("--no-cov",),
        ),
        Spec(
            "networkx",
            "3.6.1",
            "26b7c357accc0c8cde558ad486283728b65b6a95d85ee1cd66bafab4c8168509",
            ("networkx",),
            slow=0.05,
        ),
        Spec(
            "jinja2",
            "3.1.6",
            "0137fb05990d35f1275a587e9aee6d56da821fc83491a0fb838183be43f66d6d",
            ("src/jinja2",),
            requires=("trio==0.30.0",),
        ),
        Spec(
            "tomlkit",
            "0.13.3",
            "430cf247ee57df2b94ee3fbe588e71d362a941ebb545dec29b53961d61add2a1",
            ("tomlkit",),
            requires=("pyyaml==6.0.2",),
        ),
        Spec(
            "attrs",
            "25.3.0",
            "75d7cefc7fb576747b2c81b4442d4d4a1ce0900973527c011d1030fd3bf4af1b",
            ("src/attr", "src/attrs"),
            requires=("hypothesis==6.135.0", "cloudpickle==3.1.1", "pympler==1.1"),
            pytest_args=("--hypothesis-seed=0",),
            slow=0.2,
        ),
        Spec(
            "arrow",
            "1.3.0",
            "d4540617648cb5f895730f1ad8c82a65f2dad0166f57b75f3ca54759c4d67a85",
            ("arrow",),
            requires=(
                "pytest-cov==6.2.1",
                "pytest-mock==3.14.1",
                "pytz==2021.1",
                "simplejson==3.20.1",
                "dateparser==1.2.0",
            ),
            pytest_args=("--no-cov",),
        ),
        Spec(
            "cachetools",
            "5.5.2",
            "1a661caa9175d26759571b2e19580f9d6393969e5dfca11fdb1f947a23e640d4",
            ("src/cachetools",),
        ),
        Spec(
            "tinydb",
            "4.8.2",
            "f7dfc39b8d7fda7a1ca62a8dbb449ffd340a117c1206b68c50b1a481fb95181d",
            ("tinydb",),
            requires=("pyyaml==6.0.2",),
            # Run as root, a mutant makes it write outside the checkout, and fail from then on.
            pytest_args=("--deselect=tests/test_storages.py::test_json_invalid_directory",),
        ),
        Spec(
            "sympy",
            "1.14.0",
            "d3d3fe8df1e5a0b42f0e7bdf50541697dbe7d23746e894990c030e2b05e72517",
            ("sympy",),
            requires=("hypothesis==6.135.0",),
        ),
        Spec(
            "django",
            "5.2.7",
            "e0f6f12e2551b1716a95a63a1366ca91bbcd7be059862c1b18f989b1da356cdd",
            ("django",),
        ),
        Spec(
            "twisted",
            "25.5.0",
            "1deb272358cb6be1e3e8fc6f9c8b36f78eb0fa7c2233d2dbe11ec6fee04ea316",
            ("src/twisted",),
        ),
        Spec(
            "sqlalchemy",
            "2.0.43",
            "788bfcef6787a7764169cfe9859fe425bf44559619e1d9f56f5bddf2ebf6f417",
            ("lib/sqlalchemy",),
        ),
        Spec("generated-200k", packages=("src/bigapp",), modules=500),
        Spec("generated-2m", packages=("src/bigapp",), modules=5000),
    )
}

TUNED = ("flask", "click", "marshmallow", "cookiecutter", "networkx")
HELD_OUT = ("jinja2", "tomlkit", "attrs")
HELD_OUT_LEARNING = ("arrow", "cachetools", "tinydb")
GROUPS = {"tuned": TUNED, "held-out": HELD_OUT, "held-out-learning": HELD_OUT_LEARNING}
