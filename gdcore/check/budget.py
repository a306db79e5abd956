"""How much work a search may do.

It counts estimates, and pays for a job even if another answer had it done. So a finding is the same
on any machine, and in any class.
"""

import math

import numpy as np

from gdcore.arrays import Ints
from gdcore.check import ending
from gdcore.check.layout import Layout
from gdcore.check.mistake import LESS_USUAL
from gdcore.check.program import Program
from gdcore.check.simulator import TRIAL_SECONDS, Jobs
from gdcore.solver import work

# In estimated seconds: for unlikely mistakes, and for likely ones. Where one descent is so LONG
# that no quick answer could try them, single likely mistakes get the patient time.
QUICK, THOROUGH, PATIENT = 0.22, 0.28, work.MAX_SECONDS / 6
LONG = 0.02
WITH_A_RULE = 3  # times as long, since each program is first watched for where it stops
LIKELY = 2 * LESS_USUAL  # odds, which take in two usual mistakes, or any round α nearby


class Budget:
    """What `earlier` has paid for, at odds no longer than these, costs nothing."""

    def __init__(self, layout: Layout, most_seconds: float, earlier: Budget | None = None) -> None:
        self.odds = 0.0  # of what is being tried
        self.spent, self.refused = 0.0, False
        self._layout, self._simulator, self._most_seconds = layout, layout.simulator, most_seconds
        self._paid: dict[object, float] = {}  # the odds at which each job was
        self._paid_earlier = earlier._paid if earlier else {}

    @property
    def gives_up(self) -> bool:
        """Whether time ran out, and all that is left is far from likely."""
        return self.refused and self.odds > 3 * LIKELY

    def buys_printout(self, program: Program, leap: int) -> bool:
        """Pays for `Layout.printout`, if there is time."""
        simulator, layout = self._simulator, self._layout
        if program.stop:
            if not self._buys(ending.least_jobs(simulator, program)):
                return False
            self._pay(self._unpaid(ending.all_jobs(simulator, program)))
        return self._buys(simulator.jobs(program, layout.passes(program), layout.has_costs, leap))

    def buys_endings(self, program: Program, counts: Ints, leap: int) -> bool:
        """Pays for `Layout.endings`, if there is time."""
        passes, costs = np.append(0.0, counts), not self._layout.theta_size
        return self._buys(self._simulator.jobs(program, passes, costs, leap))

    def _buys(self, jobs: Jobs) -> bool:
        jobs = self._unpaid(jobs)
        seconds = sum(jobs.values())
        # What needs no new descent is always worth its time.
        if seconds >= TRIAL_SECONDS and self.spent + seconds > self._allowed:
            self.refused = True
            return False
        self._pay(jobs)
        return True

    @property
    def _allowed(self) -> float:
        allowed = THOROUGH if self.odds <= LIKELY else QUICK
        allowed *= WITH_A_RULE if self._simulator.asked.stop else 1
        if self._simulator.descent_seconds > LONG and self.odds <= LESS_USUAL:
            allowed = PATIENT
        return min(allowed, self._most_seconds)

    def _unpaid(self, jobs: Jobs) -> Jobs:
        return {
            job: seconds
            for job, seconds in jobs.items()
            if job is None
            or (job not in self._paid and self._paid_earlier.get(job, math.inf) > self.odds)
        }

    def _pay(self, jobs: Jobs) -> None:
        self.spent += sum(jobs.values())
        self._paid |= dict.fromkeys(jobs, self.odds)
