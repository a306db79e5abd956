import math
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from gdcore import progress
from gdcore.errors import InputError
from gdcore.page import limits

MB = 1_000_000


class Table:
    pass


class Waiting(Exception):
    pass


def has_to_wait(seconds, nbytes):
    def give_up(fraction):
        raise Waiting

    def ask():
        with progress.listening(give_up), limits.turn(seconds, nbytes):
            pass

    with ThreadPoolExecutor(1) as another_visitor:
        error = another_visitor.submit(ask).exception()
    assert error is None or isinstance(error, Waiting)
    return error is not None


@pytest.fixture(autouse=True)
def small_server(monkeypatch):
    bounds = {"SERVER_BYTES": 100 * MB, "WORKING_BYTES": 20 * MB, "VISITOR_BYTES": 60 * MB}
    for name, value in (bounds | {"AT_ONCE": 1, "_held": {}, "_lock": threading.Lock()}).items():
        monkeypatch.setattr(limits, name, value)


def test_long_work_waits_its_turn_and_holds_up_nothing_shorter():
    with limits.turn(20):
        assert has_to_wait(20, 0)
        assert not has_to_wait(0.5, 0)
        assert not has_to_wait(0.001, 0)
    assert not has_to_wait(20, 0)


def test_work_waits_for_memory():
    with limits.turn(20, 55 * MB):
        assert has_to_wait(0.5, 55 * MB)
        assert not has_to_wait(0.5, 40 * MB)


def test_past_the_servers_bound_a_table_is_refused_until_another_has_gone():
    first, second = Table(), Table()
    limits.hold(first, 50 * MB)
    with pytest.raises(limits.NoRoom, match="Your settings are kept"):
        limits.hold(second, 50 * MB)
    limits.hold(second, MB)  # a small one is never turned away
    del first
    limits.hold(second, 50 * MB)
    assert limits.held() == 51 * MB


def test_past_a_visitors_bound_work_is_refused_at_once():
    with pytest.raises(InputError, match="needs 70 MB"), limits.turn(1, 70 * MB):
        pass


def test_work_on_a_small_table_is_done_however_full_the_server_is():
    tables = [Table() for _ in range(30)]
    for table in tables:
        limits.hold(table, 4 * MB)
    assert not has_to_wait(0.5, MB)
    with pytest.raises(limits.NoRoom), limits.turn(0.5, 10 * MB):
        pass


@pytest.mark.parametrize("memory", [4e9, 64e9, math.inf])
def test_a_large_machine_has_the_full_bounds(memory):
    assert limits.bounds(memory) == (2800 * MB, 500 * MB, 850 * MB)


@pytest.mark.parametrize("memory", [2**29, 2**30, 2**31])
def test_on_a_small_host_the_bounds_fit_and_the_largest_file_can_be_kept_and_read(memory):
    server, working, visitor = limits.bounds(memory)
    file = visitor // limits.READING
    assert limits.OWN_BYTES + server < memory
    assert file > limits.LIGHT_BYTES
    assert 2 * file <= server - working  # as File counts it
    assert 2 * file + visitor <= server
