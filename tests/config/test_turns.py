import time
from concurrent.futures import ThreadPoolExecutor

from config.runtime.sqlite.turns import Turns


def test_turns_come_in_order_even_when_the_holder_asks_again():
    turns, served = Turns(), []

    def write(name):
        assert turns.acquire(60)
        served.append(name)
        turns.release()

    assert turns.acquire(60)
    with ThreadPoolExecutor(5) as pool:
        for place in range(5):
            pool.submit(write, place)
            while len(turns) < place + 2:
                time.sleep(0.001)
        turns.release()
        write("again")
    assert served == [0, 1, 2, 3, 4, "again"]


def test_a_waiter_that_gives_up_leaves_the_line():
    turns = Turns()
    assert turns.acquire(0)
    assert not turns.acquire(0.01)
    turns.release()
    assert turns.acquire(0)
