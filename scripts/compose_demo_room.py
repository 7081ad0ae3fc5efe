"""Compose the demo room: python scripts/compose_demo_room.py

Needs Debian's sweethome3d-furniture. Writes the cloud, the table and the credits into src/ground3d/demo/.
x runs east and y north. Before it is turned, a piece stands on the origin and faces south.
"""

import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import trimesh

from ground3d.demo.room import CLOUD_FILE, TABLE_FILE
from ground3d.geometry.arrays import yaw_rotation
from ground3d.io.tables import write_table
from ground3d.world.objects import ObjectTable, SceneObject

LIBRARY = Path("/usr/share/sweethome3d/furniture/BlendSwap-CC-0.sh3f")
SPACING = 0.0125
SAMPLES_PER_SQUARE_METRE = 5 / SPACING**2
WIDTH, DEPTH, HEIGHT = 6.8, 4.8, 2.4
SOUTH, EAST, NORTH, WEST = 0, 90, 180, -90
WHITE, WALNUT = (245, 243, 238), (128, 88, 58)
RED, BLUE, YELLOW, GREEN = (205, 52, 46), (48, 98, 190), (238, 190, 58), (84, 160, 84)

random = np.random.default_rng(0)


@dataclass(frozen=True)
class Surface:
    xyz: np.ndarray
    normals: np.ndarray
    rgb: np.ndarray


def joined(surfaces):
    return Surface(*map(np.concatenate, zip(*(vars(surface).values() for surface in surfaces), strict=True)))


def sampled(mesh, color=None):
    """Points on a mesh, in `color` or else in its material's texture or colour."""
    xyz, faces = trimesh.sample.sample_surface(
        mesh, int(mesh.area * SAMPLES_PER_SQUARE_METRE) + 1, seed=int(random.integers(2**31))
    )
    if color is None and mesh.visual.material.image is not None and mesh.visual.uv is not None:
        weights = np.nan_to_num(trimesh.triangles.points_to_barycentric(mesh.triangles[faces], xyz))
        uv = np.einsum("nk,nkj->nj", weights, mesh.visual.uv[mesh.faces[faces]])
        color = trimesh.visual.color.uv_to_color(uv % 1, mesh.visual.material.image)[:, :3]
    elif color is None:
        color = mesh.visual.material.diffuse[:3]
    return Surface(xyz, mesh.face_normals[faces], np.broadcast_to(color, xyz.shape).astype(float))


class Library:
    """The unpacked models. The library is offered as CC0, but a few models' own licence files say otherwise."""

    def __init__(self, folder):
        with zipfile.ZipFile(LIBRARY) as archive:
            archive.extractall(folder)
        self.folder = folder / "blendswap-cc-0"
        catalogue = (folder / "PluginFurnitureCatalog.properties").read_text("latin-1")
        self.creators = dict(re.findall(r"^model#\d+=[^\n]*/(\w+)\.obj$.*?^creator#\d+=(.*?)$", catalogue, re.M | re.S))
        self.used = set()

    def model(self, name, size, **paint):
        """The model stretched to `size`, with the materials named in `paint` recoloured."""
        licences = [path for path in (self.folder / name).iterdir() if "license" in path.name.lower()]
        if not any("Creative Commons Zero" in path.read_text("latin-1") for path in licences):
            raise SystemExit(f"The model '{name}' has no licence file that says CC0.")
        self.used.add(name)
        meshes = trimesh.load_scene(self.folder / name / f"{name}.obj", process=False).dump()
        for mesh in meshes:
            mesh.vertices = mesh.vertices[:, [0, 2, 1]] * (1, -1, 1)  # the models have y up
        vertices = np.concatenate([mesh.vertices for mesh in meshes])
        for mesh in meshes:
            mesh.vertices = ((mesh.vertices - vertices.min(axis=0)) / np.ptp(vertices, axis=0) - (0.5, 0.5, 0)) * size
        return joined(sampled(mesh, paint.get(mesh.visual.material.name)) for mesh in meshes)

    def credits(self):
        rows = "".join(f"| {name} | {self.creators[name]} |\n" for name in sorted(self.used, key=str.lower))
        return (
            "# The demo room's furniture\n\nThese Blend Swap models are CC0, each by its own licence file. Emmanuel "
            "Puybaret (eTeks) converted them for\nSweet Home 3D, and Debian ships them in `sweethome3d-furniture`. "
            "`scripts/compose_demo_room.py` resizes and\nrecolours them, and builds the rest of the room.\n\n"
            f"| model | author |\n|---|---|\n{rows}"
        )


def block(size, color, at=(0, 0, 0)):
    return sampled(trimesh.creation.box(size).apply_translation(np.add(at, (0, 0, size[2] / 2))), color)


def sheet(width, height, color_at):
    """An upright rectangle, coloured by a function of its x and z."""
    x, z = (axis.ravel() for axis in np.mgrid[-width / 2 : width / 2 : SPACING / 2, 0 : height : SPACING / 2])
    xyz = np.column_stack([x, 0 * x, z])
    return Surface(xyz, np.broadcast_to((0.0, -1.0, 0.0), xyz.shape), np.broadcast_to(color_at(x, z), xyz.shape))


def laid_flat(surface):
    xyz = surface.xyz[:, [0, 2, 1]]
    return Surface(xyz - (0, xyz[:, 1].max() / 2, 0), -surface.normals[:, [0, 2, 1]], surface.rgb)


def where(condition, color, otherwise):
    return np.where(condition[:, None], color, otherwise)


def wall(width, color):
    return sheet(width, HEIGHT, lambda x, z: where(z < 0.1, WHITE, color))


def planks(x, y):
    row = (y / 0.15).astype(int)
    board = ((x + WIDTH + row * 0.53) / 1.4).astype(int)
    return random.uniform(0.93, 1.05, (32, 32))[row, board, None] * (216, 184, 142)


def weave(x, y):
    inset = np.minimum(1.3 - abs(x), 0.95 - abs(y - 0.95))
    lattice = abs(abs(x % 0.4 - 0.2) + abs((y - 0.95) % 0.4 - 0.2) - 0.2) < 0.02
    return where((abs(inset - 0.1) < 0.04) | (lattice & (inset > 0.14)), (188, 122, 98), (232, 222, 205))


def panes(x, z):
    frame = (abs(x) > 0.63) | (abs(x) < 0.025) | (abs(z - 0.55) > 0.48) | (abs(z - 0.75) < 0.015)
    return where(frame, WHITE, (215, 235, 248) - z[:, None] * (65, 35, 8))


def panels(x, z):
    inset = np.minimum(0.29 - abs(x), np.maximum(0.3 - abs(z - 0.5), 0.42 - abs(z - 1.42)))
    leaf = where(abs(inset) < 0.015, (120, 84, 54), (160, 116, 76))
    return where((abs(x) > 0.41) | (z > 1.99), WHITE, where(np.hypot(x - 0.35, z - 1) < 0.035, (60, 60, 60), leaf))


def picture(sky, hills):
    def landscape(x, z):
        scenery = where(np.hypot(x - 0.12, z - 0.36) < 0.06, WHITE, sky)
        scenery = where(z < 0.22 + 0.05 * np.sin(11 * x), hills, scenery)
        inset = np.minimum(0.35 - abs(x), 0.27 - abs(z - 0.27))
        return where(inset < 0.025, (50, 44, 40), where(inset < 0.06, WHITE, scenery))

    return sheet(0.7, 0.54, landscape)


def pillow(color):
    mesh = trimesh.creation.icosphere(4)
    mesh.vertices = np.sign(mesh.vertices) * abs(mesh.vertices) ** (0.4, 1, 0.4) * (0.19, 0.08, 0.18) + (0, 0, 0.18)
    return sampled(mesh, color)


def bookshelf():
    parts = [block((0.025, 0.32, 1.8), WALNUT, (x, 0, 0)) for x in (-0.44, 0.44)]
    parts += [block((0.9, 0.02, 1.8), WALNUT, (0, 0.15, 0))]
    parts += [block((0.9, 0.32, 0.025), WALNUT, (0, 0, z)) for z in np.linspace(0.025, 1.775, 6)]
    spines = np.array([(170, 70, 60), (70, 100, 140), (220, 185, 100), (90, 130, 100), (232, 225, 210), (60, 60, 70)])
    for z in np.linspace(0.05, 1.45, 5):
        for x in -0.4 + 0.05 * np.arange(random.integers(10, 17)):
            parts.append(block((0.045, 0.2, random.uniform(0.2, 0.28)), random.choice(spines), (x, -0.04, z)))
    return joined(parts)


def furnish(model):
    """Rows of label, surface, where it stands and which way it faces: what is fixed flat, then what casts shadows."""
    cream, sage, denim = (250, 243, 230), (196, 216, 203), (66, 112, 160)
    fixed = [
        ("floor", laid_flat(sheet(WIDTH, DEPTH, planks)), (WIDTH / 2, DEPTH / 2, 0), SOUTH),
        ("wall", wall(WIDTH, sage), (WIDTH / 2, DEPTH, 0), SOUTH),
        ("wall", wall(DEPTH, cream), (WIDTH, DEPTH / 2, 0), WEST),
        ("wall", wall(WIDTH, cream), (WIDTH / 2, 0, 0), NORTH),
        ("wall", wall(DEPTH, cream), (0, DEPTH / 2, 0), EAST),
        ("door", sheet(0.96, 2.06, panels), (0.04, 1.1, 0), EAST),
        ("window", sheet(1.4, 1.1, panes), (5.7, DEPTH - 0.04, 1.05), SOUTH),
        ("window", sheet(1.4, 1.1, panes), (WIDTH - 0.04, 1.7, 1.05), WEST),
        ("picture", picture((240, 175, 120), (165, 80, 60)), (1.45, DEPTH - 0.04, 1.3), SOUTH),
        ("picture", picture((150, 195, 225), (50, 100, 140)), (2.35, DEPTH - 0.04, 1.3), SOUTH),
        ("rug", laid_flat(sheet(2.6, 1.9, weave)), (1.9, 2.85, 0.025), SOUTH),
    ]
    black = dict.fromkeys(("chrome_plastic", "white_glossy_plastic"), (28, 28, 30))
    end_table = model("oakTable", (0.5, 0.5, 0.55))
    lamp = model("desklamp", (0.32, 0.32, 0.5))
    wooden_chair = model("osakaChair", (0.46, 0.5, 0.82), Osaka_Mat=WALNUT)
    speaker = model("speaker3", (0.24, 0.26, 0.75))
    loose = [
        ("sofa", model("sofa2", (2.1, 0.88, 0.86), Fabric=denim, Trim=denim), (1.9, 4.28, 0), SOUTH),
        ("pillow", pillow(YELLOW), (1.3, 4.27, 0.47), 15),
        ("pillow", pillow(WHITE), (2.5, 4.27, 0.47), -15),
        ("teddy bear", model("teddyBear", (0.33, 0.22, 0.32)), (2.1, 4.2, 0.47), SOUTH),
        ("end table", end_table, (0.48, 4.42, 0), SOUTH),
        ("end table", end_table, (3.32, 4.42, 0), SOUTH),
        ("lamp", lamp, (0.48, 4.42, 0.55), SOUTH),
        ("lamp", lamp, (3.32, 4.42, 0.55), SOUTH),
        ("coffee table", model("table", (1.1, 0.6, 0.42), TableTop=WALNUT, TableFeet=WALNUT), (1.9, 3, 0.025), SOUTH),
        ("cup", model("plasticCup", (0.1, 0.1, 0.13), Exterior=BLUE, Interior=BLUE), (2.2, 2.92, 0.445), SOUTH),
        ("plant", model("littlePlant", (0.28, 0.28, 0.26)), (1.68, 3.03, 0.445), SOUTH),
        ("armchair", model("armchair2", (0.85, 0.8, 0.78), **{"None": (150, 152, 156)}), (0.58, 2.95, 0), EAST),
        ("armchair", model("armchair2", (0.85, 0.8, 0.78), **{"None": (228, 176, 60)}), (3.35, 2.9, 0), -65),
        ("tv stand", model("bedsideTable2", (1.3, 0.4, 0.46)), (2.1, 0.3, 0), NORTH),
        ("tv", model("led_tv", (1.1, 0.2, 0.72), **black), (2.1, 0.32, 0.46), NORTH),
        ("speaker", speaker, (1.2, 0.3, 0), NORTH),
        ("speaker", speaker, (3, 0.3, 0), NORTH),
        ("trash can", model("dustbin", (0.3, 0.3, 0.45)), (0.28, 1.9, 0), SOUTH),
        ("bookshelf", bookshelf(), (4.2, 4.58, 0), SOUTH),
        ("desk", model("table", (1.5, 0.7, 0.74), TableTop=WHITE, TableFeet=WHITE), (5.7, 4.37, 0), SOUTH),
        ("monitor", model("led_tv", (0.6, 0.16, 0.42), **black), (5.7, 4.5, 0.74), SOUTH),
        ("lamp", model("desklamp", (0.25, 0.25, 0.42), **{"Material.002": GREEN}), (6.26, 4.48, 0.74), SOUTH),
        ("cup", model("plasticCup", (0.1, 0.1, 0.13), Exterior=RED, Interior=RED), (5.15, 4.22, 0.74), SOUTH),
        ("office chair", model("armchair", (0.58, 0.6, 1.0), seat=GREEN, armrest=GREEN), (5.6, 3.65, 0), 205),
        ("trash can", model("dustbin", (0.25, 0.25, 0.33)), (6.1, 4.18, 0), SOUTH),
        ("dining table", model("table", (1.9, 0.9, 0.75)), (5.2, 1.5, 0), SOUTH),
        ("chair", wooden_chair, (4.6, 2.15, 0), SOUTH),
        ("chair", wooden_chair, (5.2, 2.15, 0), SOUTH),
        ("chair", wooden_chair, (5.8, 2.15, 0), SOUTH),
        ("chair", model("osakaChair", (0.46, 0.5, 0.82), Osaka_Mat=RED), (4.8, 0.8, 0), NORTH),
        ("chair", model("osakaChair", (0.46, 0.5, 0.82), Osaka_Mat=BLUE), (5.6, 0.8, 0), NORTH),
        ("plant", model("orchids", (0.3, 0.33, 0.5)), (5.2, 1.5, 0.75), SOUTH),
        ("plant", model("plant", (0.8, 0.7, 1.4), grass_shader_1=(62, 135, 52)), (6.33, 3.05, 0), SOUTH),
        ("ball", model("basketball", (0.24, 0.24, 0.24)), (3.75, 0.5, 0), SOUTH),
    ]
    return fixed, loose


def placed(surface, position, facing):
    turn = yaw_rotation(np.radians(facing))
    return Surface(surface.xyz @ turn.T + position, surface.normals @ turn.T, surface.rgb)


def boxed(object_id, label, surface, position, facing, color):
    """Quarter turns go into the size, so that only what stands askew has a yaw."""
    yaw = (facing + 45) % 90 - 45
    xyz = placed(surface, 0, facing - yaw).xyz
    center = yaw_rotation(np.radians(yaw)) @ (xyz.min(axis=0) + xyz.max(axis=0)) / 2 + position
    return SceneObject(
        id=object_id,
        detected_label=label,
        center=tuple(center.round(3).tolist()),
        size=tuple(np.maximum(np.ptp(xyz, axis=0), 0.04).round(3).tolist()),
        yaw=round(float(np.radians(yaw)), 4),
        color=tuple(color.round().astype(int).tolist()),
    )


def daylight(xyz, normals, casts_shadow, directions=96):
    """How much of a sky that is brightest in the south-west each point sees, by a shadow map for each direction."""
    light = np.zeros(len(xyz))
    for index in range(directions):
        height, bearing = 0.05 + 0.93 * index / directions, index * np.pi * (3 - np.sqrt(5))
        toward = np.array([*np.sqrt(1 - height**2) * np.array([np.cos(bearing), np.sin(bearing)]), height])
        across = np.array([-np.sin(bearing), np.cos(bearing), 0])
        u, v = (((xyz @ axis + 10) / (1.5 * SPACING)).astype(int) for axis in (across, np.cross(toward, across)))
        cells, reach, slant = u * 2000 + v, xyz @ toward, normals @ toward
        nearest = np.full(2000**2, -np.inf)
        np.maximum.at(nearest, cells[casts_shadow], reach[casts_shadow])
        slant = np.where(casts_shadow, abs(slant), slant.clip(0))  # the models' normals may point either way
        light += (reach > nearest[cells] - 3 * SPACING) * slant * (1 + 0.5 * toward @ (-0.5, -0.85, 0))
    return light / directions * 2


def main():
    with TemporaryDirectory() as folder:
        library = Library(Path(folder))
        fixed, loose = furnish(library.model)
    pieces = fixed + loose
    room = joined(placed(*piece[1:]) for piece in pieces)
    owners = np.repeat(np.arange(len(pieces)), [len(piece[1].xyz) for piece in pieces])

    cells = np.rint(room.xyz / SPACING).astype(int).clip(0)
    shape = cells.max(axis=0) + 1
    filled, first, cell_of = np.unique(np.ravel_multi_index(cells.T, shape), return_index=True, return_inverse=True)
    rgb = np.column_stack([np.bincount(cell_of, channel) for channel in room.rgb.T]) / np.bincount(cell_of)[:, None]
    owners = owners[first]
    light = daylight(room.xyz[first], room.normals[first], owners >= len(fixed))
    rgb = (rgb * (0.34 + 0.74 * light[:, None] ** 0.55)).clip(0, 254)
    seen = (light > 0.005) | (owners < len(fixed))  # as in a scan, the insides of things are missing

    np.savez_compressed(
        CLOUD_FILE,
        gaps=np.diff(filled[seen], prepend=0).astype(np.uint32),
        shape=shape,
        spacing=SPACING,
        channels=np.ascontiguousarray((rgb[seen].T / 2).round().astype(np.uint8) * 2),
    )
    table = ObjectTable(boxed(n, *piece, rgb[seen & (owners == n)].mean(axis=0)) for n, piece in enumerate(pieces))
    write_table(TABLE_FILE, table)
    TABLE_FILE.with_name("CREDITS.md").write_text(library.credits())
    print(f"{seen.sum():,} points and {len(table)} objects; the cloud takes {CLOUD_FILE.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
