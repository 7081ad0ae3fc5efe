import numpy as np
import pytest

from ground3d.rendering.splat import blend, z_buffer

FOCAL = 40.0


def weights_of(discs, front):
    """Return every disc's weight at every pixel, in double precision."""
    u, v, depth, radius = discs.astype(np.float64).T[..., None, None]
    rows, columns = np.indices(front.shape)
    inside = 1 - ((columns - u) ** 2 + (rows - v) ** 2) / radius**2
    thickness = 2 * radius * depth / FOCAL
    nearness = np.maximum(1 - (depth - np.where(np.isfinite(front), front, -np.inf)) / thickness, 0)
    return (inside >= 0) * (inside**2 + 1e-3) * nearness


@pytest.mark.parametrize("width", [1, 7, 8, 9, 37])
@pytest.mark.parametrize("seed", range(4))
def test_a_pixel_is_the_weighted_mean_of_the_discs_near_its_front(seed, width):
    random, height, count = np.random.default_rng(seed), 23, 60
    discs = random.uniform((-4, -4, 2, 0.75), (width + 4, height + 4, 2.6, 6), (count, 4)).astype(np.float32)
    colors = random.integers(0, 256, (count, 3), np.uint8)
    front, nearest = z_buffer(discs, (height, width))

    image, seen = blend(discs, colors, front, nearest, FOCAL)

    columns, rows = np.clip(discs[:, :2].astype(int), 0, (width - 1, height - 1)).T
    hidden = discs[:, 2] * (1 - 2 * discs[:, 3] / FOCAL) > front[rows, columns]
    weights = weights_of(discs, front) * (np.isin(np.arange(count), nearest) | ~hidden)[:, None, None]
    covered = nearest >= 0
    assert covered.any()
    np.testing.assert_array_equal(seen, np.where(covered, weights.argmax(axis=0), -1))
    means = weights[:, covered].T @ colors / weights[:, covered].sum(axis=0)[:, None]
    np.testing.assert_allclose(image[covered], means, atol=0.51)
    assert (image[~covered] == (176, 196, 222)).all()
