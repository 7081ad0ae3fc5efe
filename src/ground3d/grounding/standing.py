"""Finds where the robot should stand for an answer: at its object, inside its named area, or at the place asked for."""

from dataclasses import replace

from ground3d.grounding.context import Context
from ground3d.language.query import Place
from ground3d.navigation.approach import Approach, NoApproach, Region, find_approach, find_place
from ground3d.scoring.regions import regions_of
from ground3d.scoring.scores import scorer_for
from ground3d.world.objects import Area, ObjectTable, SceneObject


def place_to_stand(context: Context, target: SceneObject, place: Place | None) -> Approach | NoApproach:
    scene, settings, pose = context.scene, context.settings, context.robot_pose
    solid = scene.objects
    if solid.areas:
        solid = ObjectTable(item for item in solid if not isinstance(item, Area))
    if place and place.kind == "outside":
        # An area may be drawn flat. Given some height, it keeps the robot off it, as an object does.
        raised = replace(target, size=(*target.size[:2], max(target.size[2], settings.robot_height)))
        return find_approach(raised, scene.cloud, solid, settings, pose, scene.occupancy)
    if place:
        found: Approach | NoApproach = NoApproach("The second landmark is not there.")
        for region in regions_of(place, target, scorer_for(scene, settings, pose)):
            if isinstance(found := find_place(region, scene.cloud, solid, settings, pose, scene.occupancy), Approach):
                return found
        if place.kind != "front":  # the front is only a guess, so if it has no room, any side will do
            return found
    if isinstance(scene.objects.with_id(target.id) or target, Area):
        inside = Region(target, complex(*target.center[:2]), None)
        if isinstance(found := find_place(inside, scene.cloud, solid, settings, pose, scene.occupancy), Approach):
            return found  # otherwise it is too small to stand in, as a dock by a wall is
    return find_approach(target, scene.cloud, solid, settings, pose, scene.occupancy)
