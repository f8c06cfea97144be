"""Seeded random cases. cases/sweep.cpp reads their descriptions, and the peers run them here."""

import math
import random
from dataclasses import dataclass
from typing import Any

from harness.case import Array, Case, Input, Work

OPERATIONS = {"copy": 3, "scale": 1, "add": 4, "sum": 4, "max": 1, "argmax": 1}
TYPES = {"uint8": 1, "int32": 1, "float32": 4, "float64": 2, "complex64": 1}
STEPS = (2, 2, 3, -1)
Integers = tuple[int, ...]


@dataclass(frozen=True)
class Operand:
    """transpose(stored[::step, ...], order), of an array in C order."""

    stored: Integers
    steps: Integers
    order: Integers

    def view(self, xp: Any, stored: Array) -> Array:
        return xp.transpose(stored[tuple(slice(None, None, s) for s in self.steps)], self.order)

    def __str__(self) -> str:
        axes = (
            f"{n}::{s}" if s != 1 else str(n) for n, s in zip(self.stored, self.steps, strict=True)
        )
        permuted = self.order != tuple(sorted(self.order))
        return f"[{','.join(axes)}]" + f".T{''.join(map(str, self.order))}" * permuted


@dataclass(frozen=True)
class Problem:
    name: str
    operation: str
    dtype: str
    over: Integers
    operands: tuple[Operand, ...]

    def line(self) -> str:
        lists = [self.over, *(part for o in self.operands for part in (o.stored, o.steps, o.order))]
        numbers = (number for items in lists for number in (len(items), *items))
        return " ".join(map(str, (self.name, self.operation, self.dtype, *numbers)))

    def __str__(self) -> str:
        axes = [f"over {','.join(map(str, self.over))}"] if self.over else []
        return " ".join([self.operation, self.dtype, *map(str, self.operands), *axes])

    def case(self, xp: Any) -> Case:
        over = self.over
        operations: dict[str, Work] = {
            "copy": lambda a: a.copy(order="C"),
            "scale": lambda a: a * 2,
            "add": lambda a, b: a + b,
            "sum": lambda a: a.sum(over),
            "max": lambda a: a.max(over),
            "argmax": lambda a: a.argmax(over[0]),
        }
        in_torch: dict[str, Work] = operations | {
            "copy": lambda a: a.clone(memory_format=xp.contiguous_format),
            "max": lambda a: a.amax(over),
        }
        forwards = all(step > 0 for o in self.operands for step in o.steps)
        bound = 100 if "int" in self.dtype else 0
        return Case(
            operations[self.operation],
            *(
                Input(*o.stored, seed=i, dtype=self.dtype, bound=bound)
                for i, o in enumerate(self.operands)
            ),
            arrange=lambda *stored: [
                o.view(xp, x) for o, x in zip(self.operands, stored, strict=True)
            ],
            torch=in_torch[self.operation] if forwards else None,  # it has no negative step
            jax=None,  # it has no views
        )


def draw_extents(rng: random.Random, size: float) -> list[int]:
    """Some are short, some are powers of two, and the last one drawn makes up the size."""
    extents = []
    for left in range(rng.randint(1, 6), 1, -1):
        extent = max(1, round(size ** min(1, rng.uniform(0.1, 1.9) / left)))
        kind = rng.random()
        if kind < 0.2:
            extent = min(extent, rng.randint(2, 8))
        elif kind < 0.5:
            extent = 1 << extent.bit_length() - 1
        extents.append(extent)
        size /= extent
    extents.append(max(1, int(size)))
    rng.shuffle(extents)
    return extents


def draw_steps(rng: random.Random, rank: int) -> list[int]:
    steps = [1] * rank
    for _ in range(rng.choice((0, 0, 0, 1, 1, 2))):
        steps[rng.randrange(rank)] = rng.choice(STEPS)
    return steps


def draw_operand(rng: random.Random, shape: list[int], steps: list[int]) -> Operand:
    """One that is seen with this shape and these steps."""
    rank = len(shape)
    order = rng.sample(range(rank), rank) if rng.random() < 0.6 else list(range(rank))
    seen = [order.index(axis) for axis in range(rank)]
    stored = ((shape[axis] - 1) * abs(steps[axis]) + 1 for axis in seen)
    return Operand(tuple(stored), tuple(steps[axis] for axis in seen), tuple(order))


def draw_problem(rng: random.Random, name: str, largest: float) -> Problem:
    operation, dtype = (rng.choices(list(c), list(c.values()))[0] for c in (OPERATIONS, TYPES))
    if dtype == "complex64" and "max" in operation:
        dtype = "float32"
    shape = draw_extents(rng, 10 ** rng.uniform(1, math.log10(largest)))
    rank = len(shape)
    shapes = [shape]
    if operation == "add":
        chance = rng.choice((0, 0.5))
        shapes.append([1 if rng.random() < chance else extent for extent in shape])
    count = {"sum": rng.randint(1, rank), "max": rng.randint(1, rank), "argmax": 1}
    over = tuple(sorted(rng.sample(range(rank), count.get(operation, 0))))
    operands = tuple(draw_operand(rng, seen, draw_steps(rng, rank)) for seen in shapes)
    if any(math.prod(o.stored) > largest for o in operands):
        return draw_problem(rng, name, largest)
    return Problem(name, operation, dtype, over, operands)


def draw(count: int, seed: int, largest: float) -> tuple[Problem, ...]:
    """The sizes are spread evenly over the powers of ten, from 10 to `largest` elements."""
    if count < 0 or not 10 <= largest < math.inf:
        raise ValueError("a sweep takes a count of at least 0, and arrays of at least 10 elements")
    return tuple(
        draw_problem(random.Random(f"{seed} {i}"), f"sweep_{i}", largest) for i in range(count)
    )
