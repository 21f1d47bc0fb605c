"""Where each lab lies in DEST. One lab lies in DEST itself, and a term has a folder for each."""

from __future__ import annotations

import glob
import json
import re
from pathlib import Path

from classroom import RefusalError
from classroom.store import PRIVATE, TERM, Store


def lab_in(folder: Path) -> int | None:
    path = folder / PRIVATE / "state.json"
    try:
        return int(json.loads(path.read_bytes())["lab"]) if path.exists() else None
    except (ValueError, LookupError, TypeError) as error:
        raise RefusalError(f"{path} is damaged. Delete it to grade anew.") from error


def labs_under(dest: Path) -> dict[int, Path]:
    """Also those that were graded one by one, as with DEST=results/lab2."""
    folders = [x for x in sorted(dest.glob("lab*")) if re.fullmatch(r"lab[ _-]?\d+", x.name)]
    return {lab: folder for folder in folders if (lab := lab_in(folder)) is not None}


def term_around(dest: Path) -> Path:
    """A lab's folder in a term stands for the term, since its free days depend on the others."""
    parent = dest.resolve().parent
    is_in_term = (parent / TERM).exists() and re.fullmatch(r"lab[ _-]?\d+", dest.resolve().name)
    return parent if is_in_term else dest


def folders_of(dest: Path, named: list[int], wants_term: bool) -> dict[int, Path]:
    """The folder of each lab that is named or is there already. It changes nothing."""
    if dest.exists() and not dest.is_dir():
        raise RefusalError(f"DEST={dest} is a file. Name a folder.")
    alone, under = lab_in(dest), labs_under(dest)
    labs = {*named, *under, *([] if alone is None else [alone])}
    is_term = (dest / TERM).exists()
    if not is_term and alone is not None and {*named} <= {alone}:
        return {alone: dest}
    if not is_term and len(labs) == 1 and not under and not wants_term:
        return {named[0]: dest}
    if alone in under:
        raise RefusalError(f"{dest} and {under[alone]} both hold lab {alone}. Move one away.")
    return {lab: under.get(lab, dest / f"lab{lab}") for lab in sorted(labs)}


def move_into_term(store: Store, target: Path, own_files: list[str]) -> None:
    """Gives a lab that lies in DEST itself a folder. After a kill, the next run goes on with it."""
    dest, lab = store.folder, store.state["lab"]
    names = {Path(name).parts[0] for name in store.state["written"]}
    edited = [f"{glob.escape(Path(name).stem)}.edited-*" for name in names]
    paths = [dest / name for name in names if (dest / name).exists()]
    paths += [path for pattern in [*edited, *own_files] for path in dest.glob(pattern)]
    for path in paths:
        if (target / path.name).exists():
            raise RefusalError(f"Lab {lab} moves to {target}, where {path.name} is in the way.")
    target.mkdir(exist_ok=True)
    for path in [*sorted(set(paths)), dest / PRIVATE]:
        path.rename(target / path.name)
    store.folder, store.private = target, target.resolve() / PRIVATE
    print(f"{dest} now holds a term, and lab {lab}'s results have moved to {target}")
