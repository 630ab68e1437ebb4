"""The symbolic links on the way to a file, which a sandbox needs in order to find it too."""

from pathlib import Path


def links_to(path: Path) -> dict[Path, Path]:
    """Each link that is followed to reach `path`, by where it really is, with its target."""
    links: dict[Path, Path] = {}
    waiting = [path.absolute()]
    while waiting:
        reached = waiting.pop()
        for step in [reached, *reached.parents]:
            if not step.is_symlink():
                continue
            link = step.parent.resolve() / step.name
            if link not in links:
                links[link] = link.readlink()
                waiting.append(link.parent / links[link])
    return links
