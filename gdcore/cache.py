"""A cache whose results live on the object that they were computed from, and go when it does."""

import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, cast

_lock = threading.Lock()  # visitors share the built-in data, and all that comes from it


class _Results(dict[Hashable, Any]):
    def __reduce__(self) -> tuple[Any, ...]:
        return _Results, ()  # a pickled owner leaves them behind


def cached[Function: Callable[..., Any]](
    most: int | Callable[[Any], int] = 1, key: Callable[..., Hashable] = lambda *rest: rest
) -> Callable[[Function], Function]:
    """Like `lru_cache`, but with a cache for each first argument, which it does not keep alive.

    `most` may be a function of the newest result. `key` is one of the other arguments.
    """

    def decorate(function: Function) -> Function:
        attribute = f"cache of {function.__module__}.{function.__qualname__}"

        @wraps(function)
        def call(owner: object, *rest: Any) -> Any:
            wanted = key(*rest)
            with _lock:
                results = vars(owner).setdefault(attribute, _Results())
                if wanted in results:
                    results[wanted] = results.pop(wanted)  # now the newest
                    return results[wanted]
            result = function(owner, *rest)
            room = most if isinstance(most, int) else most(result)
            with _lock:
                results[wanted] = result
                while len(results) > room:
                    del results[next(iter(results))]
            return result

        return cast(Function, call)

    return decorate
