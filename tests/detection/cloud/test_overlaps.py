from dataclasses import replace

import numpy as np
import pytest
from support.furnished import block, chair, scan, table

from ground3d.detection.cloud.candidates import find_candidates
from ground3d.detection.cloud.overlaps import find_overlaps, suppress
from ground3d.detection.cloud.proposals import Proposal
from ground3d.detection.cloud.segmentation import segment_cloud
from ground3d.detection.cloud.shape_features import shape_features
from ground3d.detection.cloud.surface import estimate_surface
from ground3d.detection.label_prior import above_floor

TABLE, CHAIR = table(-0.6, 0.4), chair(1.2, -1.0)
PARCEL = block((-0.8, 0.2, 0.73), (-0.35, 0.55, 1.05), (40, 160, 60))


@pytest.fixture(scope="module")
def room():
    return segment_cloud(estimate_surface(scan([TABLE, PARCEL, CHAIR])))


def proposal_of(room, *pieces):
    inside = np.any([piece.box.contains(room.surface.xyz, 0.02) for piece in pieces], axis=0)
    rows = np.flatnonzero(inside & ~room.floor.is_floor)
    return Proposal(rows, room.box_around(rows), 0.0)


def test_shared_surfaces_agree_with_a_count_of_points(room):
    candidates = find_candidates(room, has_color=True)
    overlaps, rows = candidates.overlaps, [one.rows for one in candidates.proposals]

    pairs = list(zip(overlaps.first.tolist(), overlaps.second.tolist(), strict=True))
    assert set(pairs) == {pair[::-1] for pair in pairs} >= {(row, row) for row in range(len(rows))}
    area = room.surface.area
    shares = [area[np.intersect1d(rows[one], rows[other])].sum() / area[rows[one]].sum() for one, other in pairs]
    assert overlaps.first_share == pytest.approx(shares, abs=1e-6)


@pytest.mark.parametrize("is_same_kind", [False, True])
def test_a_copy_goes_and_a_part_stays_only_if_it_is_of_another_kind(room, is_same_kind):
    whole = proposal_of(room, TABLE, PARCEL)
    proposals = [whole, replace(whole), proposal_of(room, PARCEL), proposal_of(room, CHAIR)]
    overlaps = find_overlaps(room, proposals, above_floor([one.box for one in proposals], 0))
    kinds, objectness = np.full(len(overlaps.first), is_same_kind), np.array([0.9, 0.8, 0.7, 0.6])

    kept = suppress(overlaps, objectness, np.ones(4), kinds, least=0.1)
    assert kept.keys() == ({0, 3} if is_same_kind else {0, 2, 3})
    assert (kept[0], kept[3]) == (0.9, 0.6)
    assert kept.get(2, 0) < 0.6
    assert next(iter(suppress(overlaps, objectness, np.array([1, 2, 1, 1]), kinds, least=0.1))) == 1


def test_a_table_has_a_top_and_a_chair_has_a_back_above_its_seat(room):
    features = shape_features(room, [proposal_of(room, TABLE), proposal_of(room, CHAIR)])

    assert features["top"][0] > 0.9
    assert features["above top"][0] < 0.1 < 0.5 < features["above top"][1]
    assert features["backrest"][0] < 0.1 < 0.35 < features["backrest"][1]
