"""Walk a folder of saved pages, and give each file the URL that it was saved from."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

# wget names a site's folder for its host. A last label of letters sets it apart from "v1.2".
_HOST_NAME = re.compile(
    r"(?:(?:[a-z0-9-]+\.)+[a-z]{2,24}|\d+(?:\.\d+){3}|localhost)(?:[:+]\d+)?", re.I
)
# A browser saves the frames and adverts of "Story.html" in "Story_files", in its user's language.
_PARTS_OF_A_PAGE = re.compile(
    r"(.+)[_.-](?:files?|Dateien|fichiers|bestanden|archivos|filer|tiedostot|pliki|soubory|elemei"
    r"|ficheiros|arquivos|dosyalar|datoteke|fitxers|failid|fails|bylos|fajlovi|fitxategiak)",
    re.I,
)


def walk(
    top: Path, complain: Callable[[str], None], skipped: Counter[str]
) -> Iterator[tuple[Path, str]]:
    top = top.resolve()
    # A folder with a home page is one site, whatever its folders are named ("java.base").
    # HTTrack alone puts one beside the hosts.
    host_levels = 1 if (top / "index.html").exists() and not any(top.glob("hts-*")) else 2
    for folder, folders, names in os.walk(top, onerror=lambda error: complain(str(error))):
        pages = {Path(name).stem for name in names if "htm" in Path(name).suffix.lower()}
        wanted = []
        for name in sorted(folders):
            if name.startswith("."):
                skipped["hidden"] += 1
            elif (parts := _PARTS_OF_A_PAGE.fullmatch(name)) and parts[1] in pages:
                skipped["folder of a saved page's parts"] += 1
            elif Path(folder, name).is_symlink():
                skipped["link to a folder"] += 1
            else:
                wanted.append(name)
        folders[:] = wanted
        base = _url_of(Path(folder), top, host_levels)
        kept = "?=&" if base.startswith("http") else ""  # wget puts the query in the name
        for name in sorted(names):
            if name.startswith("."):
                skipped["hidden"] += 1
            else:
                yield Path(folder, name), f"{base}/{quote(os.fsencode(name), safe=kept)}"


def _url_of(folder: Path, top: Path, host_levels: int) -> str:
    """Give a mirror's folder its URL back, so that each host is a site of its own."""
    parts = folder.relative_to(top.parent).parts
    for at, part in enumerate(parts[:host_levels]):
        if _HOST_NAME.fullmatch(part):
            path = [quote(os.fsencode(name)) for name in parts[at + 1 :]]
            return "/".join(["http:/", part.replace("+", ":"), *path])
    return folder.as_uri()
