"""Fetches Debian source packages, and leaves the system's package lists as they are."""

import shutil
from pathlib import Path

from commands import Failure, run, say

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def source_lists(folder: Path) -> list[str]:
    """Sets up apt with the sources of the system's Debian archives, and returns its options."""
    fields = "deb-src [signed-by=" + KEYRING + "] $(REPO_URI) $(RELEASE) main"
    query = ["apt-get", "indextargets", "--format", fields, "Origin: Debian", "Component: main"]
    (folder / "lists/partial").mkdir(parents=True, exist_ok=True)
    archives = sorted(set(run(query, folder).splitlines()))
    if not archives:
        raise Failure("apt knows no Debian archive. Run `apt-get update` on a Debian system.")
    (folder / "sources.list").write_text("\n".join(archives) + "\n")
    settings = {
        "Dir::Etc::SourceList": folder / "sources.list",
        "Dir::Etc::SourceParts": "/dev/null",
        "Dir::State::Lists": folder / "lists",
        "Dir::Cache": folder,
    }
    options = [word for name, value in settings.items() for word in ("-o", f"{name}={value}")]
    run(["apt-get", "-qq", *options, "update"], folder)
    return options


def fetch(prefix: Path, name: str, package: str, with_patches: bool = True) -> Path:
    """Returns the folder of the sources, within libprof's build folder. Nothing may write there."""
    corpus = prefix / "corpus"
    into = corpus / name / "source"
    if into.exists():
        return into
    say(f"Fetching {package}")
    options = source_lists(corpus / "apt")
    download = corpus / "apt/download"
    shutil.rmtree(download, ignore_errors=True)
    download.mkdir()
    run(["apt-get", "-qq", *options, "source", "--download-only", package], download)
    patches = [] if with_patches else ["--skip-patches"]
    run(["dpkg-source", *patches, "--extract", next(download.glob("*.dsc")), "tree"], download)
    into.parent.mkdir(parents=True, exist_ok=True)
    (download / "tree").rename(into)
    return into
