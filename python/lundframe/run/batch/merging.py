"""Joins jobs' outputs in order, after checking that together they are one job's."""

from __future__ import annotations

import json
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

from lundframe.backend import interpreter, subprocesses
from lundframe.errors import ConfigurationError, InputError
from lundframe.files import formats, output, records
from lundframe.files.inputs import is_url
from lundframe.files.opening import plain_path
from lundframe.run import review, summary
from lundframe.run.batch import bundle, report
from lundframe.run.batch.submission import Submission
from lundframe.run.batch.systems import as_ranges

#: This is an output's path, and the record of one job in it.
_Job = tuple[str, formats.Record]


def merge_submission(submission: Submission, target: str | None, expected_inputs: int | None) -> str:
    numbers = range(submission.jobs)
    if unfinished := [number for number in numbers if submission.outcome(number).name != "done"]:
        raise ConfigurationError(
            f"these jobs are not done: {as_ranges(unfinished)}; see `lundframe status {submission.folder}`"
        )
    for number in numbers:
        if report.adler32(path := submission.output_of(number)) != submission.report_of(number)["output"]["adler32"]:
            raise InputError(f"{path.absolute()} has changed since its job wrote it; remove it, and resubmit")
    if not submission.samples:
        return _merge_jobs(submission, numbers, target or submission.output, expected_inputs)[1]

    if expected_inputs is not None:
        raise ConfigurationError("--expect counts the files of one data set, but this submission has samples")
    folder = output.checked_folder(target or submission.output)
    folder.mkdir(exist_ok=True)
    ranges = pairwise(accumulate(submission.samples.values(), initial=0))
    return summary.of_samples(
        dict(
            _merge_jobs(submission, range(*ends), str(folder / f"{name}.root"), None)
            for name, ends in zip(submission.samples, ranges, strict=True)
        )
    )


def _merge_jobs(submission: Submission, numbers: range, target: str, expected_inputs: int | None) -> tuple[Path, str]:
    """Returns the path of the result, and its summary."""
    ordered, place, _ = _checked([str(submission.output_of(n).absolute()) for n in numbers], target, expected_inputs)
    reports = [submission.report_of(number) for number in numbers]
    counts = review.added(stated["counts"] for stated in reports)
    totals = json.dumps([counts, sum(stated["loop_seconds"] for stated in reports)])
    said = bundle.run_here(submission.folder, "--review", f"--part={numbers[0]}", f"--output={place}", given=totals)
    _join(ordered, place)
    return place, said


def merge_files(paths: Sequence[str], target: str, expected_inputs: int | None, may_differ: Sequence[str]) -> str:
    if remote := next(filter(is_url, paths), None):
        raise ConfigurationError(f"{remote} is a URL, but only local files are merged")
    ordered, place, unchecked = _checked(paths, target, expected_inputs, may_differ)
    _join(ordered, place)
    merged = f"Merged {len(ordered):,} {'file' if len(ordered) == 1 else 'files'} into {place}."
    reminder = f"\nTheir jobs have read {unchecked:,} input(s). To check that no output is missing, give --expect."
    return merged + reminder if unchecked else merged


def _checked(
    paths: Sequence[str], target: str, expected_inputs: int | None, may_differ: Sequence[str] = ()
) -> tuple[list[str], Path, int]:
    """Returns the paths in the order to join them, the result's, and the number of inputs if some may be missing."""
    jobs = _jobs_in(paths)
    read = [file["path"] for _, job in jobs for file in job["inputs"]]
    place = output.checked_root_path(target, output.JOB_OUTPUT, [*paths, *read])
    records.require_alike([records.Result(path, job) for path, job in jobs], ~records.Aspect.NONE, may_differ)
    submissions = {job["part"]["submission"] if "part" in job else None for _, job in jobs}
    for label in submissions - {None}:
        _require_all_parts([job for job in jobs if job[1].get("part", {}).get("submission") == label])
    if len(submissions) == 1 and None not in submissions:
        jobs.sort(key=lambda job: job[1]["part"]["number"])
    inputs = _count_whole_inputs(jobs)
    records.require_distinct_seeds(job["seeds"] for _, job in jobs)
    if expected_inputs not in (None, inputs):
        raise ConfigurationError(f"the jobs have read {inputs:,} inputs, but {expected_inputs:,} are expected")
    may_be_incomplete = expected_inputs is None and None in submissions
    return list(dict.fromkeys(path for path, _ in jobs)), place, inputs if may_be_incomplete else 0


def _jobs_in(paths: Sequence[str]) -> list[_Job]:
    position = subprocesses.shared_counter()

    def read() -> Iterator[_Job]:
        for position.value, path in enumerate(paths):
            with plain_path(path) as plain, interpreter.translated_errors(path, otherwise=InputError):
                interpreter.cpp().InputFile(plain)  # which refuses a truncated file
                with interpreter.root().TFile(plain) as file:
                    texts = interpreter.texts(interpreter.cpp().readRecords(file, formats.JOB_RECORD))
            yield from ((path, job) for job in formats.job_records(texts, path))

    interpreter.cpp()
    return subprocesses.in_subprocess(
        subprocesses.Task(
            lambda: list(read()), lambda cause: InputError(f"{paths[position.value]} is corrupt ({cause})")
        )
    )


def _require_all_parts(jobs: Sequence[_Job]) -> None:
    paths: dict[int, str] = {}
    for path, job in jobs:
        if (number := job["part"]["number"]) in paths:
            raise ConfigurationError(f"job {number} is there twice: in {paths[number]} and in {path}")
        paths[number] = path
    if gaps := [number for number in range(jobs[0][1]["part"]["count"]) if number not in paths]:
        raise ConfigurationError(f"the outputs of these jobs are missing: {as_ranges(gaps)}")


def _count_whole_inputs(jobs: Sequence[_Job]) -> int:
    """Each input must have been read once, from its first entry to its last."""
    slices = defaultdict(list)
    for path, job in jobs:
        # A job or a submission has no file twice, and tells its inputs apart by their paths, even if they are copies.
        owner = job["part"]["submission"] if "part" in job else id(job)
        for file in job["inputs"]:
            slices[file["id"], file["tree"], owner, file["path"]].append((path, file))

    readers: dict[tuple[int, str], tuple[object, str]] = {}
    for (identity, tree, owner, name), found in slices.items():
        earlier, path = readers.setdefault((identity, tree), (owner, found[0][0]))
        if earlier != owner:
            raise ConfigurationError(f"the input {name} is there twice: in {path} and in {found[0][0]}")
        edges = [0]
        for _, file in found:
            edges += [file.get("begin", 0), file.get("end", file["entries"])]
        edges.append(found[0][1]["entries"])
        if edges[::2] != edges[1::2]:
            raise ConfigurationError(f"the jobs have not read each entry of {name} once, in order; did it change?")
    return len(slices)


def _join(paths: Sequence[str], place: Path) -> None:
    with output.scratch_beside(place) as folder:
        names = [f"output{position}" for position in range(len(paths))]
        if len(paths) == 1:
            shutil.copyfile(paths[0], Path(folder, names[0]))
        else:
            for name, path in zip(names, paths, strict=True):
                Path(folder, name).symlink_to(path)
        output.publish(folder, names, {}, place)
