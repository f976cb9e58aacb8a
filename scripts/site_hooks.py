"""MkDocs hooks that add the pages at the top of the checkout to the site, so that their links are checked too."""

from __future__ import annotations

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

CHECKOUT = Path(__file__).resolve().parents[1]
#: This maps each file of the checkout to its page in the site.
TOP_PAGES = {
    "README.md": "overview.md",
    "CONTRIBUTING.md": "contributing.md",
    "CHANGELOG.md": "changelog.md",
    "LICENSE": "licence.md",
}


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for name, page in TOP_PAGES.items():
        files.append(File.generated(config, page, abs_src_path=str(CHECKOUT / name)))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """The pages link to one another as they lie in the checkout. This makes each link relative to the site's top."""
    is_top_page = page.file.src_uri in TOP_PAGES.values()
    folder = CHECKOUT if is_top_page else (CHECKOUT / "docs" / page.file.src_uri).parent
    to_top = "../" * page.file.src_uri.count("/")

    def in_site(link: re.Match[str]) -> str:
        target = (folder / link[0]).resolve()
        if target.parent == CHECKOUT and target.name in TOP_PAGES:
            return to_top + TOP_PAGES[target.name]
        if target.is_relative_to(CHECKOUT / "docs"):
            return to_top + target.relative_to(CHECKOUT / "docs").as_posix()
        return f"{to_top}../{link[0]}"  # MkDocs reports it, since it is outside the site

    return re.sub(r"(?<=\]\()(?!https?:)[\w./-]+(?=[#)])", in_site, markdown)
