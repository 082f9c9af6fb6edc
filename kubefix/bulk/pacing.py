"""Keeps the requests of all worker processes within what a host allows."""

import fcntl
import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kubefix.bulk.git import RepositoryError

# GitHub allows 80 writes a minute and 500 an hour, and asks for a second between two. GitLab allows more.
SECONDS_APART = 1.0
WRITES_AN_HOUR = {"gh": 500}
PAUSE_SECONDS = 60.0  # after a refusal, as both hosts ask
_HOUR = 3600
_MOST_REFUSALS = 2  # in a row; to go on may get the account banned
_SECONDS_TO_FINISH = 10
_FOR_RATE = re.compile(r"rate.?limit|submitted too quickly|abuse detection|too many requests|(?:HTTP|:) 429\b", re.I)


@dataclass(frozen=True)
class Pacer:
    """For one repository's requests. The processes share a file, which also tells a rerun of the last hour."""

    path: Path
    run: str  # a refusal counts only for the run that met it
    shards: int  # which share the limits
    deadline: float  # as `time.time` gives it

    def ask(self, host: str, program: str, request: Callable[[], str], is_write: bool) -> str:
        while True:
            self._wait_for_turn(host, program, is_write)
            try:
                answer = request()
            except RepositoryError as error:
                if not _FOR_RATE.search(str(error)):
                    raise
                with self._state(host) as state:
                    if state["paused_until"] <= time.time():  # requests that were under way count as one
                        state |= {"paused_until": time.time() + PAUSE_SECONDS, "refusals": state["refusals"] + 1}
                continue
            with self._state(host) as state:
                if is_write and state["paused_until"] <= time.time():
                    state["refusals"] = 0
            return answer

    def _wait_for_turn(self, host: str, program: str, is_write: bool) -> None:
        while True:
            with self._state(host) as state:
                now, start = time.time(), state["paused_until"]
                writes = state["writes"] = [moment for moment in state["writes"] if now - _HOUR < moment <= now]
                most = max(1, WRITES_AN_HOUR.get(program, 10**9) // self.shards)
                if is_write and writes:
                    start = max(start, writes[-1] + SECONDS_APART * self.shards)
                    start = max(start, writes[-most] + _HOUR) if len(writes) >= most else start
                is_too_late = start > now + SECONDS_APART and start + _SECONDS_TO_FINISH > self.deadline
                if is_too_late or state["refusals"] >= _MOST_REFUSALS:
                    minutes = max(1, round((start - now) / 60))
                    raise RepositoryError(
                        f"The branch is pushed, but its request would pass the rate limit of {host or 'the host'}. "
                        f"Run the same command again in {minutes} min or later."
                    )
                if start <= now:
                    writes += [now] * is_write
                    return
            time.sleep(start - now)

    @contextmanager
    def _state(self, host: str) -> Iterator[dict[str, Any]]:
        with self.path.open("a+") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            hosts = {}
            with suppress(ValueError):  # it is new, or its writer was killed
                hosts = json.load(file)
            state = hosts.setdefault(host, {"writes": []})
            if state.get("run") != self.run:
                state |= {"run": self.run, "paused_until": 0, "refusals": 0}
            yield state
            file.truncate(0)
            json.dump(hosts, file)
