"""Long calls let other threads run, obey Ctrl-C, and give the same result on any executor."""

import os
import signal
import threading
import time
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster
from tiltyard import Pack, RulesError

FOR_EVER = 10**15
PACK = Pack.from_files(
    {
        "rules.tilt": """param armour = 3
        battle fight(a: int, b: int) {
          var gap = 1.0 * (a - b)
          while abs(gap) < 20 {
            let blow = uniform(-6, 6 + 1 / (armour - 9))
            track rounds += 1
            track dealt[1d2] += blow
            gap += blow
          }
          return if gap > 0 { win } else { loss }
        }"""
    }
)

QUESTIONS = {
    "odds": lambda duel, **how: duel.odds("Archer", "Rogue", simulate=3e6, detail="rounds", **how),
    "floats": lambda duel, **how: PACK.odds(1, 2, simulate=2e5, seed=5, **how),
    "eval": lambda duel, **how: duel.eval("3d6", simulate=1e6, **how),
    "matrix": lambda duel, **how: duel.with_settings({"Rogue.hp": 77}).matrix(rows="Rogue", both_seats=True, **how),
    "simulated matrix": lambda duel, **how: PACK.matrix("_", "_", rows=range(4), columns="1..3", simulate=500, **how),
    "sweep": lambda duel, **how: duel.sweep("Warrior", "Wizard", vary="Warrior.atk=10..90", **how),
    "simulated sweep": lambda duel, **how: PACK.sweep(1, 2, vary="armour=1..8", simulate=2000, **how),
}


class Counting:
    """Counts the chunks, and has the fifth done through a function of the test's."""

    def __init__(self, executor, fifth=None):
        self.executor, self.fifth, self.count = executor, fifth, 0

    def submit(self, *work):
        self.count += 1
        return (
            self.executor.submit(self.fifth, *work) if self.fifth and self.count == 5 else self.executor.submit(*work)
        )


@pytest.fixture(scope="module")
def dask():
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module", params=["threads", "processes", "dask", "dask's client"])
def executor(request):
    if request.param.startswith("dask"):
        client = request.getfixturevalue("dask")
        yield client.get_executor() if request.param == "dask" else client
    else:
        with (ThreadPoolExecutor if request.param == "threads" else ProcessPoolExecutor)(2) as pool:
            yield pool


@pytest.mark.parametrize("question", QUESTIONS)
def test_an_executor_gives_the_very_same_result(duel, executor, question):
    counting = Counting(executor)
    shared, alone = QUESTIONS[question](duel, executor=counting), QUESTIONS[question](duel)
    assert shared.to_dict() == alone.to_dict() and shared.to_svg() == alone.to_svg()
    assert counting.count > 1


def test_an_error_on_a_worker_is_the_error_that_one_machine_meets(executor):
    errors = []
    for how in {}, {"executor": executor}:
        with pytest.raises(RulesError, match="armour=9") as caught:
            PACK.sweep(1, 2, vary="armour=1..20", simulate=100, **how)
        errors.append((str(caught.value), caught.value.reproduction))
    assert errors[0] == errors[1]
    with pytest.raises(RulesError, match=caught.value.title):
        PACK.with_settings(caught.value.settings).play(*caught.value.arguments, **caught.value.reproduction)


@pytest.mark.parametrize(
    "ask",
    [
        lambda **how: PACK.sweep(1, 2, vary="armour=10..49", simulate=20_000, **how),
        lambda **how: PACK.odds(1, 2, simulate=5e6, **how),
    ],
)
def test_a_dask_worker_that_is_killed_midway_loses_nothing(dask, ask, tmp_path):
    dask.wait_for_workers(2)
    killed = tmp_path / "pid"

    def die_the_first_time(work, *given):
        answer = work(*given)
        if not killed.exists():
            killed.write_text(str(os.getpid()))
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        return answer

    assert ask(executor=Counting(dask.get_executor(), fifth=die_the_first_time)) == ask()
    assert int(killed.read_text()) not in dask.run(os.getpid).values()


def test_a_chunk_is_not_asked_for_until_it_is_done(duel):
    class Slow(Future):
        def result(self, timeout=None):
            assert self.done(), "a wait that times out is a race in Dask"
            return super().result(timeout)

    class Late:
        def submit(self, work, *given):
            future = Slow()
            threading.Timer(0.05, lambda: future.set_result(work(*given))).start()
            return future

    assert QUESTIONS["matrix"](duel, executor=Late()).to_dict() == QUESTIONS["matrix"](duel).to_dict()


def test_an_executor_s_own_exception_comes_through(duel):
    with ThreadPoolExecutor(1) as pool:
        pass
    with pytest.raises(RuntimeError, match="after shutdown"):
        duel.matrix(executor=pool)


@pytest.fixture
def ctrl_c():
    """A shell starts a background job with Ctrl-C ignored, and Python then leaves it so."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: PACK.odds(1, 2, simulate=FOR_EVER),
        lambda: PACK.eval("uniform(0, 1) < 0.5", simulate=FOR_EVER),
        lambda: PACK.matrix("_", 1, rows="1..9", simulate=FOR_EVER),
        lambda: PACK.sweep(1, 2, vary="armour=10..1000000"),
        lambda: Pack.load("duel").check(simulate=FOR_EVER),
        lambda: Pack.load("duel").tune(vary="Rogue.hp", simulate=FOR_EVER),
        lambda: PACK.odds(1, 2, simulate=FOR_EVER, executor=ThreadPoolExecutor(2)),
    ],
)
def test_ctrl_c_from_another_thread_ends_a_long_call(ask, ctrl_c):
    # The timer's thread runs only if the call has let go of the GIL.
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        ask()
    for _ in range(300):
        before = time.process_time()
        time.sleep(0.1)
        if time.process_time() - before < 0.02:
            return
    pytest.fail("the work goes on")
