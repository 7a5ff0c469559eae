"""The process in which one hook runs.

Each line of input is `[method, fields]` in JSON, and is answered by `[method, refusal]`. The first
line of output is `["ready", methods]`. What the hook prints goes to the daemon's log.
"""

import json
import os
import signal
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from inspect import get_annotations, iscoroutinefunction
from pkgutil import resolve_name
from threading import Lock, Timer
from typing import Any

from linbound.hooks import Hook

READY = "ready"
METHODS = frozenset(name for name in vars(Hook) if not name.startswith("_"))
GOODBYE_SECONDS = 2


def is_check(method: str) -> bool:
    return method.startswith("check_")


def main(target: str) -> None:
    # These reach a whole group of processes, and the daemon has last words for this one.
    for name in {"SIGINT", "SIGTERM", "SIGHUP"} & set(dir(signal)):
        signal.signal(getattr(signal, name), signal.SIG_IGN)
    answers, one_writer = os.fdopen(os.dup(1), "w"), Lock()
    os.dup2(2, 1)
    hook = _load(target)

    def answer(method: str, value: object) -> None:
        with one_writer:
            print(json.dumps([method, value]), file=answers, flush=True)

    answer(READY, [each for each in METHODS if _overrides(hook, each)])
    with ThreadPoolExecutor(1) as checks, ThreadPoolExecutor(1) as news:
        for method, fields in map(json.loads, sys.stdin):
            thread = checks if is_check(method) else news
            thread.submit(lambda m, f: answer(m, _call(hook, m, f)), method, fields)
        last_resort = Timer(GOODBYE_SECONDS, os._exit, [1])
        last_resort.daemon = True
        last_resort.start()


def _load(target: str) -> Hook:
    kind = resolve_name(target)
    if not (isinstance(kind, type) and issubclass(kind, Hook)):
        sys.exit(f"{target} is not a subclass of linbound.hooks.Hook")
    for name in dir(kind):
        if name.startswith(("on_", "check_")) and name not in METHODS:
            print(f"{name} will not be called; a hook has {', '.join(sorted(METHODS))}")
        elif name in METHODS and iscoroutinefunction(getattr(kind, name)):
            sys.exit(f"{name} must be a plain function; it may block, so it needs no `async`")
    return kind()


def _overrides(hook: Hook, method: str) -> bool:
    return getattr(type(hook), method) is not getattr(Hook, method)


def _call(hook: Hook, method: str, fields: list[Any]) -> str | None:
    kind, _ = get_annotations(getattr(Hook, method)).values()
    try:
        refusal = getattr(hook, method)(kind(*fields))
        if not is_check(method) or refusal is None:
            return None
        if not isinstance(refusal, str):
            raise TypeError(f"{method} must return None or a sentence, not {refusal!r}")
    except BaseException:
        traceback.print_exc()
        return None
    return refusal[:200]


if __name__ == "__main__":
    main(sys.argv[1])
