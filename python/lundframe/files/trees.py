"""Chooses the trees to read among those of a file, and finds an input's friends."""

from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lundframe.errors import ConfigurationError, InputError, blamed_on, suggestion
from lundframe.files import formats, layouts
from lundframe.files.inputs import is_url

# ALICE's O2 divides each table among folders with these names, one for each data frame.
_DATA_FRAME = re.compile(r"^DF_\d+/")
_FRIEND_IN_FILE = re.compile(r"(.*(?:\.root|\{name\}))(?::(.*))?", re.IGNORECASE | re.DOTALL)


class SeveralTreesError(ConfigurationError):
    """Nothing says which of a file's trees to read."""


@dataclass(frozen=True)
class Trees:
    """Trees of one file, whose entries follow one another."""

    path: str
    #: This is the name of the only tree, or a pattern that matches them all.
    label: str
    names: Sequence[str]


def with_friends(path: str, tree: str, friends: Sequence[str], trees_in: Callable[[str], Sequence[str]]) -> list[Trees]:
    """Returns an input's own trees, and then those of each friend. `trees_in` lists the trees of a file."""
    parts = [chosen(f"the input {path}", path, trees_in(path), tree)]
    for friend_path, wanted in (friend_of(path, friend) for friend in friends):
        stored = trees_in(friend_path)
        with blamed_on(f"the input {path}"):
            parts.append(_chosen_friend(parts[0], friend_path, stored, wanted))
    return parts


def chosen(owner: str, path: str, stored: Sequence[str], wanted: str, setting: str = "--tree") -> Trees:
    """Returns the trees that `wanted` names, or else the only ones of a usual name, or else the only ones."""
    if not stored:
        raise InputError(f"{owner} holds no TTree or RNTuple")
    choices = labels(stored)
    if wanted:
        if found := _matching(path, stored, wanted) or _matching(path, stored, f"DF_*/{wanted}"):
            return found
        raise ConfigurationError(f'{owner} has no tree "{wanted}"{suggestion(wanted, choices)}')
    if formats.JOB_RECORD in stored:
        raise ConfigurationError(
            f"{owner} is the output of a job, for `lundframe.read`; a job reads it only with {setting}"
        )
    usual = [tree for tree in choices if tree.rpartition("/")[2] in layouts.TREE_NAMES] or choices
    if len(usual) == 1:
        return chosen(owner, path, stored, usual[0])
    # Folders of one tree may be parts of a sample, or variations of the same events. Only the user knows which.
    names = {tree.rpartition("/")[2] for tree in usual}
    together = f", or read them all in turn as '*/{min(names)}'" if len(names) == 1 else ""
    raise SeveralTreesError(f"{owner} has several trees; choose from {listed(usual)} with {setting}{together}")


def listed(names: Sequence[str]) -> str:
    """The first names, for a message."""
    return ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")


def labels(stored: Sequence[str]) -> list[str]:
    """The names of the trees, with one pattern for those that are known to be parts of one."""
    return list(dict.fromkeys(_DATA_FRAME.sub("DF_*/", tree) for tree in stored))


def _matching(path: str, stored: Sequence[str], pattern: str) -> Trees | None:
    """Several trees come in the order of the numbers in their names, which a friend's folders have too."""

    def numerically(name: str) -> list[str]:
        return [part.zfill(30) if part.isdigit() else part for part in re.split(r"(\d+)", name)]

    names = [pattern] if pattern in stored else sorted(fnmatch.filter(stored, pattern), key=numerically)
    return Trees(path, pattern, names) if names else None


def _chosen_friend(own: Trees, path: str, stored: Sequence[str], wanted: str) -> Trees:
    """A friend is first looked for in the folder of the input's tree. In another file it may have that tree's name."""
    folder, slash, name = own.label.rpartition("/")
    beside = _matching(path, stored, folder + slash + (wanted or name))
    found = beside or chosen(f"its friend's file {path}", path, stored, wanted, "FILE:TREE")
    if path == own.path and set(found.names) & set(own.names):
        raise ConfigurationError(f'the tree "{found.label}" cannot be its own friend')
    return found


def friend_of(input_path: str, friend: str) -> tuple[str, str]:
    """Returns the file of an input's friend, and its tree if that is named."""
    if not (match := _FRIEND_IN_FILE.fullmatch(friend)):
        return input_path, friend
    folder, _, name = input_path.rpartition("/")
    parts = {"{folder}": folder, "{name}": name, "{stem}": name.removesuffix(".root")}
    return re.sub(r"\{\w+\}", lambda found: parts.get(found[0], found[0]), match[1]), match[2] or ""


def with_full_path(friend: str) -> str:
    """Makes the path of a friend's file absolute, for a process with another working folder."""
    friend = friend.strip()
    if not friend:
        raise ConfigurationError("Job: a friend has an empty name")
    if not _FRIEND_IN_FILE.fullmatch(friend) or is_url(friend) or friend.startswith("{folder}"):
        return friend
    return os.path.join(os.getcwd(), os.path.expanduser(friend))


def files_of_friends(inputs: Sequence[str], friends: Sequence[str]) -> list[str]:
    """Returns the other files that the friends are in. Each must exist, and must belong to one input alone."""
    files: list[str] = []
    for friend in filter(_FRIEND_IN_FILE.fullmatch, friends):
        owners: dict[str, str] = {}
        for input_path in inputs:
            path, _ = friend_of(input_path, friend)
            if owners.setdefault(path, input_path) != input_path:
                raise ConfigurationError(
                    f"the inputs {owners[path]} and {input_path} would both have the friend {path}; "
                    "name each input's own with {folder}, {name} or {stem}, as in '{folder}/{stem}_friend.root'"
                )
            if not (is_url(path) or os.path.isfile(path)):
                raise InputError(f"the friend {path} of the input {input_path} does not exist")
        files += owners
    return files


def require_no_friends(path: str, friends: Sequence[str]) -> None:
    if friends:
        raise ConfigurationError(f"the input {path} is not a ROOT file, so it can have no friends")
