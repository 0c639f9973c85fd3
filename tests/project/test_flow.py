"""The routes by which a reading reaches a comparison, each beside an exact value that takes the same route."""

import pytest

from tests.harness import check

READ = """
def take():
    value = source()  # uncertlint: sigma=1
    return value
"""

ROUTES = {
    "setattr": """
        class Record:
            def update(self):
                setattr(self, "a", take())
                for key, value in {"b": take(), "c": 1}.items():
                    setattr(self, key, value)
            def judge(self):
                self.a > 3  #: UNC001
                self.b > 3  #: UNC001
                self.c > 3
    """,
    "reduce": """
        import operator
        from functools import reduce
        xs = [take() for _ in range(3)]
        reduce(lambda a, b: a + b, xs) > 3  #: UNC001
        reduce(lambda a, b: a + b, xs, 0) > 3  #: UNC001
        reduce(lambda a, b: a + 1, xs, 0) > 3
        reduce(operator.add, xs) > 3  #: UNC001
    """,
    "rebinding": """
        x = take()
        x > 1  #: UNC001
        x = 3
        x > 1
    """,
    "one arm": """
        x = 0
        if flag:
            x = take()
        x > 1  #: UNC001
    """,
    "round a loop": """
        last = 0
        while True:
            print(last > 1)  #: UNC001
            last = take()
    """,
    "arithmetic and conversions": """
        import math
        import numpy as np
        round(abs(float(take()) * 3.6), 1) > 1  #: UNC001
        math.hypot(3, take()) > 1  #: UNC001
        np.clip(np.array([take()]), 0, 9).max() > 1  #: UNC001
        np.zeros_like(take()) > 1
        np.clip(3, 0, take()) > 1
        len([take()]) > 1
    """,
    "tuples": """
        def pair():
            return take(), 3
        a, b = pair()
        a > 1  #: UNC001
        b > 1
        pair()[0] > 1  #: UNC001
        pair()[1] > 1
        first, *rest = 3, take(), take()
        first > 1
        rest[0] > 1  #: UNC001
    """,
    "dict keys": """
        KEY = "a"
        d = {"a": take(), "b": 2}
        d["c"] = take()
        d[KEY] > 1  #: UNC001
        d.get("c") > 1  #: UNC001
        d["b"] > 1
        dict(p=take(), q=2)["q"] > 1
        for key, value in d.items():
            value > 1  #: UNC001
            key > 1
    """,
    "dict of unknown keys": """
        by_room = {}
        for room in rooms:
            by_room[room] = take()
        by_room["hall"] > 1  #: UNC001
        [room > 1 for room in by_room]
        [value > 1 for value in by_room.values()]  #: UNC001
    """,
    "lists": """
        xs = []
        xs.append((clock(), take()))
        for n, (when, x) in enumerate(xs):
            n > 1
            when > 1
            x > 1  #: UNC001
        for a, b in zip([take()], [1, 2]):
            a > 1  #: UNC001
            b > 1
    """,
    "comprehensions": """
        xs = [take() for _ in range(3)]
        [x for x in xs if x > 1]  #: UNC001
        {k: 2 * x for k, x in enumerate(xs)}[0] > 1  #: UNC001
        [1 for x in xs][0] > 1
    """,
    "dataframe columns": """
        import pandas as pd
        df = pd.DataFrame([{"a": take(), "b": 1} for _ in range(3)])
        df["c"] = df["a"] * 2
        df = df[df["b"] > 0].dropna()
        df.c > 1  #: UNC001
        df.loc[3, "a"] > 1  #: UNC001
        df.iloc[0]["b"] > 1
        df[["b"]]["b"] > 1
        named = pd.DataFrame([(1, take())], columns=["p", "q"])
        named["p"] > 1
        named["q"] > 1  #: UNC001
        for _, row in df.iterrows():
            row["a"] > 1  #: UNC001
            row["b"] > 1
    """,
    "arguments": """
        def judge(a, b=0, *rest, c=0, **more):
            a > 1  #: UNC001
            b > 1
            rest[0] > 1  #: UNC001
            c > 1  #: UNC001
            more["d"] > 1  #: UNC001
            more["e"] > 1
        judge(take(), 2, take(), c=take(), d=take(), e=1)
    """,
    "unpacked arguments": """
        def judge(a, b):
            a > 1
            b > 1  #: UNC001
        def by_name(a, b):
            a > 1  #: UNC001
            b > 1
        judge(*(1, take()))
        by_name(**{"a": take(), "b": 1})
    """,
    "a helper, call by call": """
        def scale(x, by=2):
            return x * by
        def both(x, y):
            return scale(x), scale(y)
        scale(take()) > 1  #: UNC001
        scale(3) > 1
        both(take(), 3)[0] > 1  #: UNC001
        both(take(), 3)[1] > 1
    """,
    "recursion": """
        def settle(x, n):
            return x if n == 0 else settle(x / 2, n - 1)
        settle(take(), 3) > 1  #: UNC001
        settle(8, 3) > 1
    """,
    "generators": """
        def stream():
            yield take()
        def relay():
            yield from stream()
        for x in relay():
            x > 1  #: UNC001
        next(relay()) > 1  #: UNC001
    """,
    "coroutines": """
        async def get():
            return take()
        async def main():
            (await get()) > 1  #: UNC001
    """,
    "globals": """
        latest = 0
        limit = 3
        def update(x):
            global latest
            latest = x
        def judge():
            latest > 1  #: UNC001
            limit > 1
        update(take())
    """,
    "closures": """
        def outer():
            seen = 0
            def update():
                nonlocal seen
                seen = take()
            return lambda: seen > 1  #: UNC001
    """,
    "self across methods": """
        class Tank:
            def __init__(self):
                self.a, self.b, self.log = 0, 0, []
            def poll(self):
                self.a = take()
                self.log.append(take())
            def judge(self):
                self.a > 1  #: UNC001
                self.b > 1
                self.log[-1] > 1  #: UNC001
        class Other:
            a = 3
            def judge(self):
                self.a > 1
    """,
    "self, rebound": """
        class Tank:
            def poll(self):
                self.a = take()
                self.a > 1  #: UNC001
                self.a = 3
                self.a > 1
                self.poll()
                self.a > 1  #: UNC001
    """,
    "inheritance and properties": """
        class Base:
            def judge(self):
                self.now > 1  #: UNC001
            def raw(self):
                return take()
        class Child(Base):
            @property
            def now(self):
                return super().raw()
        class Fixed(Base):
            def raw(self):
                return 3
        Child().now > 1  #: UNC001
        Fixed().raw() > 1
    """,
    "property setters": """
        class Tank:
            @property
            def a(self):
                return self._a
            @a.setter
            def a(self, value):
                self._a = value
                value > 1  #: UNC001
        tank = Tank()
        tank.a = take()
        tank.a > 1  #: UNC001
    """,
    "static and class methods": """
        class Rules:
            @staticmethod
            def one(x):
                return x > 1  #: UNC001
            @classmethod
            def two(cls, x):
                return x > 1  #: UNC001
            def three(x):
                return x > 1  #: UNC001
        Rules().one(take()), Rules.two(take()), Rules.three(take())
    """,
    "records, object by object": """
        from collections import namedtuple
        from dataclasses import dataclass
        from typing import NamedTuple
        @dataclass
        class Point:
            x: float
            y: float = 0
        class Pair(NamedTuple):
            a: float
            b: float
        Old = namedtuple("Old", "a b")
        LIMIT = 3
        Point(take()).x > 1  #: UNC001
        Point(take()).y > 1
        Point(3, 4).x > 1
        Point(LIMIT).x > 1
        a, b = Pair(1, b=take())
        a > 1
        b > 1  #: UNC001
        Old(take(), 1).a > 1  #: UNC001
        Old(take(), 1).b > 1
    """,
    "a store from outside": """
        class State:
            a = 0
            def judge(self):
                return self.a > 1  #: UNC001
        state = State()
        state.a = take()
    """,
    "a container that is lent": """
        def fill(table):
            table["a"] = take()
        mine, other = {}, {"a": 1}
        fill(mine)
        mine["a"] > 1  #: UNC001
        other["a"] > 1
    """,
    "threads and queues": """
        from queue import Queue
        from threading import Thread
        def produce(out):
            out.put(take())
        def consume(inbox):
            inbox.get() > 1  #: UNC001
        box = Queue()
        Thread(target=produce, args=(box,)).start()
        Thread(target=consume, args=(box,)).start()
    """,
    "listeners": """
        class Hub:
            def __init__(self):
                self.listeners = []
            def listen(self, listener):
                self.listeners.append(listener)
            def run(self):
                for listener in self.listeners:
                    listener(take())
        def heard(x):
            return x > 1  #: UNC001
        Hub().listen(heard)
    """,
    "map and filter": """
        xs = [take()]
        list(filter(lambda x: x > 1, xs))  #: UNC001
        list(map(lambda x: x * 2, xs))[0] > 1  #: UNC001
        list(map(lambda x: 2, xs))[0] > 1
        list(map(float, xs))[0] > 1  #: UNC001
    """,
    "callable objects and getattr": """
        class Judge:
            def __call__(self, x):
                self.last = x
                return x > 1  #: UNC001
        judge = Judge()
        judge(take())
        getattr(judge, "last", 0) > 1  #: UNC001
    """,
    "declared exact": """
        x = take()  # uncertlint: exact
        x > 1
    """,
}


@pytest.mark.parametrize("route", ROUTES)
def test_route(route):
    check(READ.replace("\n", "\n        ") + ROUTES[route])


def test_imports_of_every_form():
    check("""
        import pkg.probe
        import pkg.probe as alias
        from pkg import probe, exported
        from pkg.probe import take as renamed, LATEST, LIMIT
        from pkg.starred import *
        pkg.probe.take() > 1  #: UNC001
        alias.take() > 1  #: UNC001
        probe.LATEST > 1  #: UNC001
        exported() > 1  #: UNC001
        renamed() > 1  #: UNC001
        LATEST > 1  #: UNC001
        LIMIT > 1
        relayed() > 1  #: UNC001
        ### pkg/__init__.py
        from .probe import take as exported
        ### pkg/probe.py
        LIMIT = 3
        LATEST = source()  # uncertlint: sigma=1
        def take():
            return LATEST
        ### pkg/starred.py
        from .deep.inner import relayed
        ### pkg/deep/inner.py
        from .. import probe
        def relayed():
            return probe.take()
    """)


def test_a_predicate_in_another_file_gets_its_callers_readings():
    check("""
        from logic import is_high as high
        x = source()  # uncertlint: sigma=1
        high(x)
        ### src/logic.py
        def is_high(value):
            return value > 1  #: UNC001
        def is_low(value):
            return value < 1
    """)


def test_a_package_wins_over_its_module_of_the_same_name():
    check("""
        ### src/app/main.py
        from tools.tools import take
        take() > 1  #: UNC001
        ### src/tools/tools.py
        def take():
            return source()  # uncertlint: sigma=1
    """)


def test_a_shared_state_module():
    check("""
        import state
        from state import history
        state.a = source()  # uncertlint: sigma=1
        history.append(state.a)
        ### state.py
        a, b = 0, 0
        history = []
        ### judge.py
        import state
        state.a > 1  #: UNC001
        state.b > 1
        state.history[-1] > 1  #: UNC001
    """)


def test_circular_imports_and_aliases_end():
    check("""
        from other import x
        y = x
        y > 1
        ### other.py
        from main import y
        x = y
    """)


def test_tests_say_nothing_about_the_code_that_they_test():
    check("""
        def is_high(value):
            return value > 1
        ### tests/test_main.py
        import numpy as np
        from main import is_high
        def test_it():
            assert is_high(np.mean(data))
            assert np.mean(data) > 1
    """)


def test_a_variable_that_is_only_annotated_can_be_nonlocal():
    check("""
        def outer():
            x: float
            def inner():
                nonlocal x
                x = 3
                return x > y
    """)


def test_a_file_that_mixes_tabs_and_spaces_as_python_allows():
    check(
        "def judge(flag):\n        if flag:\n        \tx = gps.get_speed()\n        else:\n\t        x = 3\n"
        '        note = """\n\tkept"""\n        return x > 1  #: UNC001\n'
    )


def test_a_family_of_boxes_for_any_value_does_not_mix_them():
    snippet = """
        class Box:
            def set(self, value):
                self.value = value
        speed, period = Box(), Box()
        speed.set(gps.get_speed())
        speed.value = gps.get_speed()
        period.set(3)
        period.value > 1
    """
    check(snippet + "".join(f"    class Kind{number}(Box): pass\n    " for number in range(6)))
