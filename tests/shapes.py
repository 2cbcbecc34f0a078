"""Generated shapes with known groups. The verdict's and the suggestion's rules were tuned on `first_set`."""

import numpy as np
from sklearn.datasets import make_blobs, make_circles, make_moons


def joined(*groups):
    return np.vstack(groups), np.repeat(np.arange(len(groups)), [len(group) for group in groups])


def blobs(rng, centres, sizes, spreads):
    centres = np.asarray(centres, dtype=float)
    sizes, spreads = np.broadcast_to(sizes, len(centres)), np.broadcast_to(spreads, len(centres))
    return joined(*(rng.normal(c, s, (n, len(c))) for c, n, s in zip(centres, sizes, spreads, strict=True)))


def arc(rng, size, radius, noise, centre=(0, 0), turn=(0, 1)):
    angle = 2 * np.pi * rng.uniform(*turn, size)
    return rng.normal(centre + radius * np.column_stack([np.cos(angle), np.sin(angle)]), noise)


def spirals(rng, arms, size, noise, turns=1.0):
    along = np.sqrt(np.linspace(0.05, 1, size))
    angles = [2 * np.pi * (turns * along + arm / arms) for arm in range(arms)]
    return joined(*(rng.normal(along[:, None] * np.column_stack([np.cos(a), np.sin(a)]), noise) for a in angles))


def lattice(across, up, step):
    return step * np.indices((across, up)).reshape(2, -1).T


def with_noise(rng, shape, share):
    """Uniform noise over the shape's box, as one more group."""
    X, labels = shape
    noise = rng.uniform(X.min(axis=0), X.max(axis=0), (round(share * len(X)), X.shape[1]))
    return np.vstack([X, noise]), np.append(labels, np.full(len(noise), -1))


def mapped(shape, matrix):
    return shape[0] @ np.asarray(matrix), shape[1]


def embedded(rng, shape, columns, noise):
    X, labels = mapped(shape, np.linalg.qr(rng.normal(size=(columns, shape[0].shape[1])))[0].T)
    return rng.normal(X, noise), labels


def first_set(seed=0):
    rng = np.random.default_rng(seed)
    return {
        "3 blobs": blobs(rng, [(0, 0), (8, 0), (4, 7)], 100, 1),
        "15 blobs": blobs(rng, rng.normal(lattice(5, 3, 8), 0.8), 60, 1),
        "30 blobs": blobs(rng, rng.normal(lattice(6, 5, 10), 1), 40, 1),
        "25 touching blobs": blobs(rng, lattice(5, 5, 4.6), 60, 1),
        "2 touching blobs": blobs(rng, [(0, 0), (2.9, 2.9)], 150, 1),
        "4 touching blobs": blobs(rng, lattice(2, 2, 4.2), 120, 1),
        "3 small touching blobs": blobs(rng, [(0, 0), (4.5, 0), (2.2, 4)], 35, 1),
        "unequal sizes": blobs(rng, [(0, 0), (7, 0), (3, 7)], [600, 60, 25], 1),
        "unequal densities": blobs(rng, [(0, 0), (7, 2), (14, -2)], 200, [0.4, 1.8, 0.8]),
        "dense beside sparse": blobs(rng, [(0, 0), (5, 5)], [300, 100], [0.4, 1.8]),
        "pairs of blobs": blobs(rng, [(0, 0), (6, 0), (30, 20), (30, 26), (0, 30), (5, 34)], 80, 1),
        "stretched": mapped(make_blobs(600, random_state=170), [[0.6, -0.6], [-0.4, 0.8]]),
        "stripes": mapped(blobs(rng, lattice(1, 3, 8), 200, 1), [[9, 6], [0, 1]]),
        "moons": make_moons(400, noise=0.06, random_state=seed),
        "noisy moons": make_moons(800, noise=0.1, random_state=seed),
        "unequal moons": make_moons((400, 90), noise=0.06, random_state=seed),
        "circles": make_circles(500, noise=0.05, factor=0.5, random_state=seed),
        "3 rings": joined(*(arc(rng, 200 * radius, radius, 0.08) for radius in (1, 2, 3))),
        "blob in a ring": joined(rng.normal(0, 0.5, (150, 2)), arc(rng, 400, 3, 0.2)),
        "2 spirals": spirals(rng, 2, 300, 0.015, 1.5),
        "3 spirals": spirals(rng, 3, 200, 0.015),
        "blobs in noise": with_noise(rng, blobs(rng, lattice(3, 2, 10), 120, 0.9), 0.15),
        "moons in noise": with_noise(rng, make_moons(800, noise=0.05, random_state=seed), 0.1),
        "5 blobs, 5 columns": make_blobs(500, 5, centers=5, cluster_std=1.8, random_state=seed),
        "8 blobs, 10 columns": blobs(rng, rng.normal(0, 1.8, (8, 10)), 70, 1),
        "3 blobs, 20 columns": blobs(rng, rng.normal(0, 0.8, (3, 20)), 150, 1),
        "16 blobs, 20 columns": blobs(rng, rng.normal(0, 2, (16, 20)), 50, 1),
        "unequal, 12 columns": blobs(rng, rng.normal(0, 1.6, (4, 12)), [400, 150, 60, 30], [1, 0.6, 1.3, 1]),
        "moons, 8 columns": embedded(rng, make_moons(600, noise=0.04, random_state=seed), 8, 0.02),
    }


def second_set(seed=200):
    """Shapes that no rule was tuned on, but for the nested arches. The manual's figures are from this set."""
    rng = np.random.default_rng(seed)

    def scattered(count, columns, apart):
        centres = [rng.uniform(0, 1, columns)]
        while len(centres) < count:
            centre = rng.uniform(0, 1.6 * apart * count ** (1 / columns), columns)
            if np.linalg.norm(centres - centre, axis=1).min() >= apart:
                centres.append(centre)
        return centres

    def box(size, left, right, bottom, top):
        return rng.uniform((left, bottom), (right, top), (size, 2))

    def wave(size, lift):
        x = rng.uniform(0, 10, size)
        return np.column_stack([x, rng.normal(np.sin(x) + lift, 0.15)])

    def shell(size, radius):
        directions = rng.normal(size=(size, 3))
        return rng.normal(radius * directions / np.linalg.norm(directions, axis=1, keepdims=True), 0.08)

    def tilted(centres, size):
        columns = len(centres[0])
        return joined(*(c + rng.normal(size=(size, columns)) @ rng.normal(0, 0.6, (columns,) * 2) for c in centres))

    flat_ring = np.column_stack([arc(rng, 400, 1, 0.06), rng.normal(0, 0.06, 400)])
    return {
        "7 blobs": blobs(rng, scattered(7, 2, 6), 70, 1),
        "12 blobs of any size": blobs(rng, scattered(12, 2, 7), rng.integers(20, 200, 12), 1),
        "20 close blobs": blobs(rng, scattered(20, 2, 4.5), 75, 1),
        "28 blobs, 3 columns": blobs(rng, scattered(28, 3, 7), 35, 1),
        "5 touching in a row": blobs(rng, lattice(5, 1, 4.3) @ [[1, 1], [0, 1]] / 2**0.5, 150, 1),
        "9 touching": blobs(rng, lattice(3, 3, 4.4), 110, 1),
        "2 touching, unequal": blobs(rng, [(0, 0), (3.2, 3.2)], [500, 120], 1),
        "giants and dwarfs": blobs(rng, scattered(6, 2, 9), [600, 600, 30, 30, 30, 30], [1.3, 1.3, 0.6, 0.6, 0.6, 0.6]),
        "5 densities": blobs(rng, scattered(5, 2, 8), 140, [0.3, 0.6, 1, 1.5, 2]),
        "tilted ellipses": tilted(scattered(6, 2, 6), 120),
        "heavy tails": joined(*(c + rng.standard_t(4, (200, 2)) for c in scattered(4, 2, 8))),
        "boxes": joined(box(300, 0, 6, 0, 1), box(200, 0, 1, 2, 6), box(300, 2, 6, 2, 6)),
        "3 waves": joined(*(wave(300, lift) for lift in (0, 2, 4))),
        "face": joined(
            arc(rng, 500, 5, 0.12),
            arc(rng, 150, 3, 0.12, turn=(0.58, 0.92)),
            *(rng.normal((x, 1.5), 0.3, (80, 2)) for x in (-1.8, 1.8)),
        ),
        "2 bullseyes": joined(*(arc(rng, 160 * r, r, 0.1, (x, x)) for x in (0, 6) for r in (1, 3))),
        "nested arches": joined(*(arc(rng, 250, radius, 0.12, turn=(0, 0.5)) for radius in (2, 3.5, 5))),
        "thin and thick moon": joined(
            arc(rng, 350, 1, 0.04, turn=(0, 0.5)), arc(rng, 120, 1, 0.09, (1, 0.4), (0.5, 1))
        ),
        "4 spirals": spirals(rng, 4, 220, 0.012, 0.7),
        "long spirals": spirals(rng, 2, 500, 0.012, 2.2),
        "linked rings": joined(flat_ring, flat_ring[:, [0, 2, 1]] + (1, 0, 0)),
        "ball in a shell": joined(rng.normal(0, 0.35, (250, 3)), shell(700, 2.5)),
        "10 blobs in noise": with_noise(rng, blobs(rng, scattered(10, 2, 8), 90, 0.9), 0.1),
        "rings in noise": with_noise(rng, joined(arc(rng, 350, 1, 0.05), arc(rng, 650, 2.2, 0.05)), 0.08),
        "4 blobs, 4 columns": blobs(rng, scattered(4, 4, 5), 100, 1),
        "ellipsoids, 6 columns": tilted(rng.normal(0, 3, (5, 6)), 130),
        "10 blobs, 15 columns": blobs(rng, rng.normal(0, 1.5, (10, 15)), rng.integers(40, 140, 10), 1),
        "4 blobs, 20 columns": blobs(rng, rng.normal(0, 1, (4, 20)), 180, 1),
        "spreads, 16 columns": blobs(rng, rng.normal(0, 1.7, (5, 16)), 100, [0.5, 0.8, 1, 1.3, 1.6]),
        "4 telling of 10 columns": blobs(rng, np.pad(6 * np.eye(4), ((0, 0), (0, 6))), 150, 1),
        "circles, 12 columns": embedded(rng, make_circles(700, noise=0.03, factor=0.4, random_state=seed), 12, 0.015),
    }


def structureless(kind, columns, seed, rows=500):
    rng = np.random.default_rng(seed)
    return rng.uniform(size=(rows, columns)) if kind == "uniform" else rng.normal(size=(rows, columns))
