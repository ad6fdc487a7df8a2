"""Turns sources into the archives that a worker loads. The build runs this in Pyodide, whose bytecode is its own.

Most of a bare Pyodide's start goes on compiling the standard library, so bytecode more than pays for our imports.
"""

import marshal
import re
import sys
from contextlib import suppress
from importlib import import_module, invalidate_caches
from importlib.util import MAGIC_NUMBER, source_hash
from io import BytesIO
from pathlib import Path
from site import getsitepackages
from zipfile import ZipFile, ZipInfo

Files = dict[str, bytes]

# Left out of the standard library to keep the download small, unless something loads them.
_UNUSED = re.compile(
    r"(_pyrepl|ctypes|dbm|http|multiprocessing|sqlite3|unittest|wsgiref|xmlrpc|xml/dom|xml/sax|email/mime)/"
    r"|encodings/(?!utf|ascii|latin|.*unicode)|logging/(config|handlers)|urllib/r"
    r"|(_pydatetime|_pyio|argparse|bdb|configparser|doctest|mailbox|optparse|pdb|pickletools|pydoc|tarfile)\.py"
    r"|(ftp|imap|plist|pop|smtp)lib"
)
_UNCHECKED_HASH = (1).to_bytes(4, "little")
_NO_DOCSTRINGS = 2
_GRAMMAR = "turnwright_dsl/syntax/grammar.lark"
_CACHE = ".cache"


def zipped(files: Files) -> bytes:
    """With no dates, so the same files give the same bytes, and no compression, since gzip does better on the whole."""
    with BytesIO() as buffer:
        with ZipFile(buffer, "w") as archive:
            for name in sorted(files):
                archive.writestr(ZipInfo(name), files[name])
        return buffer.getvalue()


def pack_libraries(folder: Path, imports: list[str]) -> None:
    """What `imports` load becomes bytecode. The rest stays as source, which is smaller."""
    libraries = _read(folder / "libraries.zip") | _read(folder / "rpds.zip")
    _install(libraries)
    for name in imports:
        with suppress(ImportError):  # Some are for other platforms.
            import_module(name)
    paths = [name.replace(".", "/") + ending for name in sys.modules for ending in (".py", "/__init__.py")]
    loaded = {*paths, "encodings/utf_8_sig.py", "encodings/cp437.py"}
    standard = _read(Path(next(each for each in sys.path if each.endswith(".zip"))))
    standard = {name: it for name, it in standard.items() if name in loaded or not _UNUSED.match(name)}
    (folder / "stdlib.zip").write_bytes(zipped(_compiled(standard, loaded, {}, _NO_DOCSTRINGS)))
    (folder / "libraries.zip").write_bytes(zipped(_compiled(libraries, loaded, {}, _NO_DOCSTRINGS)))


def pack_turnwright(folder: Path) -> None:
    """Adds the parse table. Whatever is still right in the previous archive is taken from there."""
    sources, previous = _read(folder / "turnwright.zip"), _read(folder / "previous.zip")
    files = _compiled(sources, set(sources), previous)
    if previous.get(_GRAMMAR) == sources[_GRAMMAR]:
        files |= {name: content for name, content in previous.items() if name.startswith(_CACHE)}
    site = _install(_read(folder / "libraries.zip") | files)
    import_module("turnwright.frontends.pyodide.preparing").prepare(str(site))
    import_module("turnwright_dsl.syntax.grammar").lark_parser()
    files |= {path.relative_to(site).as_posix(): path.read_bytes() for path in (site / _CACHE).rglob("*.pickle")}
    (folder / "turnwright.zip").write_bytes(zipped(files))


def _read(path: Path) -> Files:
    if not path.exists():
        return {}
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def _install(files: Files) -> Path:
    site = Path(getsitepackages()[0])
    for name, content in files.items():
        (site / name).parent.mkdir(0o700, parents=True, exist_ok=True)
        (site / name).write_bytes(content)
    invalidate_caches()
    return site


def _compiled(files: Files, chosen: set[str], previous: Files, optimize: int = 0) -> Files:
    """The files, with bytecode in place of each chosen module."""
    result = dict(files)
    for name in files:
        if name in chosen and name.endswith(".py"):
            source = result.pop(name)
            header = MAGIC_NUMBER + _UNCHECKED_HASH + source_hash(source)
            bytecode = previous.get(f"{name}c", b"")
            if not bytecode.startswith(header):
                bytecode = header + marshal.dumps(compile(source, name, "exec", dont_inherit=True, optimize=optimize))
            result[f"{name}c"] = bytecode
    return result
