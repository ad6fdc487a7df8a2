import shutil

import pytest

from support.javascript import ROOT, built, made_once, run


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """A folder that holds only the tracker example, and the packed package as npm installs it."""
    package = built(tmp_path_factory, "package")

    def install(folder):
        archive = run("npm", "pack", "--silent", package, cwd=folder).strip()
        run("npm", "install", "--offline", "--no-audit", "--prefix", folder, f"./{archive}", cwd=folder)
        shutil.copytree(ROOT / "examples/tracker", folder, dirs_exist_ok=True)

    return made_once(tmp_path_factory, "project", install)
