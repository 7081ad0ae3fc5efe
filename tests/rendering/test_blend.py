import numpy as np
import pytest

from ground3d.rendering.blend import blend
from ground3d.rendering.splat import nearest

FOCAL = 40.0


def weights_of(spots, front):
    """Of every disc at every pixel, in double precision."""
    u, v, depth, r = spots.astype(np.float64).T[..., None, None]
    lines, columns = np.indices(front.shape)
    inside = 1 - ((columns - u) ** 2 + (lines - v) ** 2) / r**2
    thickness = 2 * r * depth / FOCAL
    nearness = np.maximum(1 - (depth - np.where(np.isfinite(front), front, -np.inf)) / thickness, 0)
    return (inside >= 0) * (inside**2 + 1e-3) * nearness


@pytest.mark.parametrize("width", [1, 7, 8, 9, 37])
@pytest.mark.parametrize("seed", range(4))
def test_a_pixel_is_the_weighted_mean_of_the_discs_near_its_front(seed, width):
    random, height, count = np.random.default_rng(seed), 23, 60
    spots = random.uniform((-4, -4, 2, 0.75), (width + 4, height + 4, 2.6, 6), (count, 4)).astype(np.float32)
    colors = random.integers(0, 256, (count, 3), np.uint8)
    front, winner = nearest(spots, (height, width))

    image, seen = blend(spots, colors, front, winner, FOCAL)

    columns, lines = np.clip(spots[:, :2].astype(int), 0, (width - 1, height - 1)).T
    buried = spots[:, 2] * (1 - 2 * spots[:, 3] / FOCAL) > front[lines, columns]
    weights = weights_of(spots, front) * (np.isin(np.arange(count), winner) | ~buried)[:, None, None]
    covered = winner >= 0
    assert covered.any()
    np.testing.assert_array_equal(seen, np.where(covered, weights.argmax(axis=0), -1))
    means = weights[:, covered].T @ colors / weights[:, covered].sum(axis=0)[:, None]
    np.testing.assert_allclose(image[covered], means, atol=0.51)
    assert (image[~covered] == (176, 196, 222)).all()
