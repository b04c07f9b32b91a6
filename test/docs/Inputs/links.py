"""links.py ROOT: fails if a link in the manual, or a page named in the code, leads nowhere."""

import re
import sys
from pathlib import Path

SOURCES = ["cmake", "examples", "passes", "plugin", "profile", "runtime", "test", "tools"]


def anchors(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken(root):
    pages = [*root.glob("*.md"), *root.glob("docs/**/*.md")]
    for page in pages:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield f"{page}: {path}#{anchor}"
    readme = (root / "README.md").read_text()
    for page in root.glob("docs/**/*.md"):
        if f"({page.relative_to(root)})" not in readme:
            yield f"README.md does not list {page}"
    for source in (path for folder in SOURCES for path in (root / folder).rglob("*")):
        if source.is_file():
            for path in re.findall(r"\bdocs/[\w/-]+\.md", source.read_text(errors="replace")):
                if not (root / path).exists():
                    yield f"{source}: {path}"


if __name__ == "__main__":
    sys.exit("\n".join(broken(Path(sys.argv[1]))) or None)
