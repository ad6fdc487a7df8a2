"""Everything that the page can call, whether it reaches the engine through the local server or in Pyodide."""

from turnwright.frontends.protocol.methods import Methods
from turnwright.frontends.protocol.rpc import Notify
from turnwright.frontends.protocol.subjects import Extension
from turnwright.frontends.workbench.editor import Editor
from turnwright.frontends.workbench.folder import Folder
from turnwright.frontends.workbench.gallery import Gallery
from turnwright.frontends.workbench.paths import FolderSession
from turnwright.frontends.workbench.previews import Previews
from turnwright.frontends.workbench.studies import Studies
from turnwright.frontends.workbench.tables import Tables

EDITING = Extension(
    "workbench.json", {"editor": Editor, "gallery": Gallery, "preview": Previews, "study": Studies, "folder": Folder}
)
PLAYING = Extension("table.json", {"table": Tables})


def workbench_methods(notify: Notify | None = None) -> Methods:
    """They keep to the current folder, so that messages cite `house.rules:3` and not a whole path."""
    return Methods(notify=notify, extensions=(EDITING, PLAYING), session_type=FolderSession)
