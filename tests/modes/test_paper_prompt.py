import pytest
from support.office import office

from ground3d import Scene
from ground3d.grounding.context import Context
from ground3d.grounding.modes.depth_estimator import DepthEstimator
from ground3d.grounding.modes.paper_prompt import build_paper_prompt, matching_labels, select
from ground3d.language.command import read_command
from ground3d.settings import Settings
from ground3d.vlm.paper_replies import NounParse
from ground3d.vlm.prompt_template import PromptTemplate
from ground3d.world.objects import ObjectTable

LABELS = ["chair", "Office_Chair", "table", "table lamp", "bookshelf", "refrigerator", "trash can", "doors", "?"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Chairs", {"chair", "Office_Chair"}),
        ("wooden chair", {"chair"}),
        ("table", {"table"}),
        ("door", {"doors"}),
        ("book shelf", {"bookshelf"}),
        ("trashcan", {"trash can"}),
        ("refridgerator", {"refrigerator"}),
        ("desk lamp", {"table lamp"}),
        ("cable", set()),
        ("giraffe", set()),
        ("", set()),
    ],
)
def test_names_match_labels_by_stem_and_spelling(name, expected):
    assert matching_labels(name, LABELS) == expected


@pytest.mark.parametrize(
    ("parse", "targets", "landmarks"),
    [
        (NounParse("chair", ("desk", "sofa")), [2, 13], [1, 4]),
        (NounParse("chair", ("giraffe", "floor")), [2, 13], [2, 13]),
        (NounParse("giraffe", ("desk",)), [1, 2, 13, 4], [1]),
        (NounParse(None), [1, 2, 13, 4], [1, 2, 13, 4]),
    ],
)
def test_what_stands_in_when_nothing_matches(parse, targets, landmarks):
    selection = select(parse, office().objects)
    assert [item.id for item in selection.targets] == targets
    assert [item.id for item in selection.landmarks] == landmarks


def test_depth_sentences_are_trimmed_by_relevance_and_keep_their_order():
    """Chair 13 comes first in this table, so it is spoken of first, but chair 2 is the one by the desk."""
    room, settings = office(), Settings(depth="zbuffer", resolution=280, neighbour_sentences=False)
    scene = Scene(room.cloud, ObjectTable(reversed(list(room.objects))))
    context = Context(scene, read_command("the chair near the desk"), settings)
    prompt = build_paper_prompt(context, NounParse("chair", ("desk",)), PromptTemplate(), DepthEstimator(settings))

    def subjects(count):
        return [int(line.split()[1]) for line in prompt.with_items(count).depth_text.splitlines()]

    assert [subjects(count) for count in (3, 4, 5)] == [[], [2], [13, 2]]
    assert prompt.with_items(4).offered == (13, 2, 1)
