"""Fills the wheel from `make install`, so that `gerenuk` starts with no Python in between."""

import os
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class InstalledTree(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.tree = Path(tempfile.mkdtemp())
        make = shlex.split(os.environ.get("MAKE", "make"))
        # A warning from a compiler newer than ours must not stop a user's install.
        install = ["install-strip", "WERROR=", "DESTDIR=", f"PREFIX={self.tree}"]
        for command in (["scripts/install-packages", "build", "--check"], make + install):
            if subprocess.run(command, cwd=self.root, check=False).returncode != 0:
                raise SystemExit(f"error: `{shlex.join(command)}` failed; the cause is above")

        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"] = f"py3-none-{platform}"
        build_data["pure_python"] = False
        build_data["shared_scripts"] = {
            str(path): path.name for path in (self.tree / "bin").iterdir()
        }
        build_data["shared_data"] = {
            str(path): str(path.relative_to(self.tree))
            for path in (self.tree / "share").rglob("*")
            if path.is_file()
        }

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.tree)
