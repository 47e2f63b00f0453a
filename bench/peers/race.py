"""Checks every form of one model, and times those that are right in alternation."""

import statistics
from dataclasses import dataclass
from pathlib import Path

from peers.forms import Form
from peers.worker import Facts, Worker, WorkerError

ROUNDS = 21
TURN_SECONDS = 0.02
SHORTEST_CALL = 5e-6  # one call less an empty one may even come out negative


@dataclass(frozen=True)
class Result:
    form: Form
    facts: Facts
    seconds: float


def race(forms: list[Form], answers: Path, min_decibels: float) -> tuple[list[Result], dict[Form, str]]:
    """The median call of each form that finished, and the reason for each that did not."""
    workers, excuses = [], {form: form.obstacle for form in forms if form.obstacle}
    for form in forms:
        if form in excuses:
            continue
        try:
            worker = Worker(form, answers)
        except WorkerError as error:
            excuses[form] = str(error)
            continue
        if worker.facts.decibels >= min_decibels:
            workers.append(worker)
        else:
            excuses[form] = f"has other outputs: {worker.facts.decibels:.1f} dB"
            worker.close()

    calls = {
        worker: max(1, round(TURN_SECONDS / max(worker.seconds_per_call(1), SHORTEST_CALL)))
        for worker in workers
    }
    rounds = [{worker: worker.seconds_per_call(calls[worker]) for worker in workers} for _ in range(ROUNDS)]
    for worker in workers:
        worker.close()
    medians = {worker: statistics.median(each[worker] for each in rounds) for worker in workers}
    return [Result(worker.form, worker.facts, seconds) for worker, seconds in medians.items()], excuses
