"""The one descent loop: batch, mini-batch and stochastic, under any rule."""

from collections.abc import Callable
from functools import cache

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.solver.compiling import compiled, prefetch
from gdcore.solver.rules import RULES, Hyper, scheduled
from gdcore.solver.shuffling import Order, shuffle

LOOK_AHEAD = 16  # how many rows early the memory is asked for a row


@cache
def loop_for(rule: str) -> Callable[..., int]:
    """The loop compiled with one rule built in, so that no step has to choose."""
    update = RULES[rule].update

    def loop(
        rows: Floats,  # each row is 1, the features, then y
        order: Order,
        batch_size: int,
        shuffled: bool,
        seed: int,
        schedule: int,
        decay: float,
        hyperparameters: tuple[float, float, float, float, float],
        state: Floats,  # θ, v and s, changed in place
        alpha: float,
        step: int,
        stops: Ints,
        path: Floats,
    ) -> int:
        """Go on from `step`, writing θ into `path` at each of `stops`.

        Returns how many stops were reached before θ overflowed.
        """
        m, n = len(rows), state.shape[1]
        theta, v, s = state[0], state[1], state[2]
        hyper = Hyper(*hyperparameters)
        total = np.zeros(n)
        steps_per_pass = -(-m // batch_size)
        shares = np.array([1 / batch_size, 1 / (m % batch_size or batch_size)])  # full, and last
        epoch, first = step // steps_per_pass, step % steps_per_pass * batch_size

        for reached, stop in enumerate(stops):
            while step < stop:
                if shuffled and first == 0:
                    shuffle(order, seed, epoch)
                last = min(first + batch_size, m)
                rate = scheduled(alpha, schedule, decay, step, steps_per_pass)
                share = shares[int(last == m)]
                step += 1

                for place in range(first, last):
                    if shuffled:
                        coming = order[np.uint64(min(place + LOOK_AHEAD, m - 1))] * (n + 1)
                        prefetch(rows, coming)
                        prefetch(rows, coming + n)
                    i = order[np.uint64(place)]
                    error = -rows[i, n]
                    for j in range(n):
                        error += rows[i, j] * theta[j]

                    # The gradient is the batch's mean of error × x. Its last row makes the move.
                    if place < last - 1:
                        for j in range(n):
                            total[j] += error * rows[i, j]
                    else:
                        for j in range(n):
                            g = (total[j] + error * rows[i, j]) * share
                            moved, v[j], s[j] = update(
                                theta[j], g, v[j], s[j], rate, float(step), hyper
                            )
                            theta[j], total[j] = moved, 0.0

                epoch, first = (epoch + 1, 0) if last == m else (epoch, last)

            for j in range(n):
                if not abs(theta[j]) < 1e150:
                    return reached
                path[reached, j] = theta[j]
        return len(stops)

    return compiled(loop, variant=rule)


def is_compiled(rule: str) -> bool:
    return bool(getattr(loop_for(rule), "signatures", True))  # absent if numba is switched off
