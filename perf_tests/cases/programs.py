"""The programs of programs.cpp. A JIT compiler gets one step, which Python repeats."""

from typing import Any

from harness.case import Array, Case, Input, Program, Sizes

Arrays = tuple[Array, ...]
mid, lo, hi = slice(1, -1), slice(None, -2), slice(2, None)


def heat(xp: Any, s: Sizes) -> Case:
    def change(u: Array) -> Array:
        pairs = u[lo, mid, mid] + u[hi, mid, mid] + u[mid, lo, mid] + u[mid, hi, mid]
        return 0.1 * (pairs + u[mid, mid, lo] + u[mid, mid, hi] - 6 * u[mid, mid, mid])

    def in_place(u: Array) -> Arrays:
        u[mid, mid, mid] += change(u)
        return (u,)

    def pure(u: Array) -> Arrays:
        return (u + xp.frame(change(u)),)

    cube = Input(s.V, s.V, s.V, dtype="float64")
    return Program(in_place, 20, 1, cube, jax=pure, torch_compile=pure)


def conjugate_gradients(xp: Any, s: Sizes) -> Case:
    def start(b: Array) -> Arrays:
        return xp.zeros_like(b), b, xp.frame(b), (b * b).sum()

    def descend(x: Array, r: Array, p: Array, squared: Array) -> Arrays:
        image = 4 * p[mid, mid] - (p[lo, mid] + p[hi, mid] + p[mid, lo] + p[mid, hi])
        length = squared / (p[mid, mid] * image).sum()
        x += length * p[mid, mid]
        r -= length * image
        following = (r * r).sum()
        return x, r, r + following / squared * p[mid, mid], following

    def in_place(x: Array, r: Array, p: Array, squared: Array) -> Arrays:
        x, r, p[mid, mid], squared = descend(x, r, p, squared)
        return x, r, p, squared

    def pure(*state: Array) -> Arrays:
        x, r, direction, squared = descend(*state)
        return x, r, xp.frame(direction), squared

    source = Input(s.S // 2, s.S // 2, dtype="float64")
    return Program(in_place, 20, 4, source, arrange=start, jax=pure, torch_compile=pure)


def kmeans(xp: Any, s: Sizes) -> Case:
    count, k, d = s.extent(1 << 17, 1 << 20), s.extent(64), s.extent(64)

    def start(truth: Array, labels: Array, noise: Array) -> Arrays:
        return 4 * truth, 4 * truth[labels] + (noise - 0.9)

    def nearest(centres: Array, points: Array) -> Array:
        return ((centres * centres).sum(1) - 2 * (points @ centres.T)).argmin(1)

    def by_product(centres: Array, points: Array) -> Arrays:
        members = xp.astype(nearest(centres, points)[:, None] == xp.arange(k), xp.float32)
        return (members.T @ points / members.sum(0).clip(1, None)[:, None],)

    def by_scatter(centres: Array, points: Array) -> Arrays:
        cluster = nearest(centres, points)
        sums = xp.zeros_like(centres).index_add_(0, cluster, points)
        return (sums / xp.bincount(cluster, minlength=k).clip(1, None)[:, None],)

    data = Input(k, d, seed=1), Input(count, bound=k, seed=2), Input(count, d)
    return Program(
        by_product, 10, 1, *data, arrange=start, torch=by_scatter, torch_compile=by_product
    )


def black_scholes(xp: Any, s: Sizes) -> Case:
    rate, volatility = 0.02, 0.3

    def normal_cdf(d: Array) -> Array:
        return 0.5 + 0.5 * xp.erf(d * 0.70710678)

    def price(spot: Array, strike: Array, years: Array) -> Array:
        spread = volatility * xp.sqrt(years)
        d = (xp.log(spot / strike) + (rate + volatility**2 / 2) * years) / spread
        return spot * normal_cdf(d) - strike * xp.exp(-rate * years) * normal_cdf(d - spread)

    return Case(price, *(Input(s.S, s.S, seed=seed) for seed in range(3)))


def network(xp: Any, s: Sizes) -> Case:
    batch, features, hidden, classes = s.extent(512, 8192), *map(s.extent, (784, 512, 10))

    def start(w2: Array, w1: Array, points: Array, labels: Array) -> Arrays:
        values = 0.1 * (w2 - 1), xp.zeros_like(w2[0]), 0.1 * (w1 - 1), xp.zeros_like(w1[0])
        return *values, *map(xp.zeros_like, values), points - 1, labels

    def learn(*state: Array) -> Arrays:
        w2, b2, w1, b1, *old, points, labels = state
        h = (points @ w1 + b1).clip(0, None)
        right = xp.astype(labels[:, None] == xp.arange(classes), xp.float32)
        by_logits = (xp.softmax(h @ w2 + b2, 1) - right) / batch
        by_hidden = (by_logits @ w2.T) * (h > 0)
        gradients = h.T @ by_logits, by_logits.sum(0), points.T @ by_hidden, by_hidden.sum(0)
        velocities = [0.9 * v - 0.5 * g for v, g in zip(old, gradients, strict=True)]
        return *(w + v for w, v in zip(state[:4], velocities, strict=True)), *velocities

    weights = Input(hidden, classes, seed=2), Input(features, hidden, seed=1)
    data = Input(batch, features), Input(batch, bound=classes, seed=1)
    return Program(learn, 10, 8, *weights, *data, arrange=start)


def cases(xp: Any, s: Sizes) -> dict[str, Case]:
    return {
        "program_heat3d": heat(xp, s),
        "program_cg": conjugate_gradients(xp, s),
        "program_kmeans": kmeans(xp, s),
        "program_black_scholes": black_scholes(xp, s),
        "black_scholes_map": black_scholes(xp, s),
        "program_network": network(xp, s),
    }
