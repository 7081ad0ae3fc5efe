"""Compares the transform buffer with tf2's on random trees. Debian's tf2 runs in the system's Python."""

import json
import subprocess
from dataclasses import asdict

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from ground3d.errors import FrameError
from ground3d.geometry.transforms import Transform, TransformBuffer

SYSTEM_PYTHON = ["/usr/bin/python3", "-I", "-c"]
TF2 = """
import json, sys
import rospy, tf2_py
from geometry_msgs.msg import Quaternion, TransformStamped, Vector3

def answers(samples, questions):
    buffer = tf2_py.BufferCore(rospy.Duration(30))
    for sample, static in samples:
        message = TransformStamped(child_frame_id=sample["child"])
        message.header.frame_id, message.header.stamp = sample["parent"], rospy.Time.from_sec(sample["time"])
        message.transform.translation = Vector3(*sample["translation"])
        message.transform.rotation = Quaternion(*sample["rotation"])
        (buffer.set_transform_static if static else buffer.set_transform)(message, "test")
    for target, source, time in questions:
        try:
            found = buffer.lookup_transform_core(target, source, rospy.Time.from_sec(time)).transform
        except tf2_py.TransformException:
            yield None
        else:
            move, turn = found.translation, found.rotation
            yield [move.x, move.y, move.z, turn.x, turn.y, turn.z, turn.w]

json.dump([list(answers(*case)) for case in json.load(sys.stdin)], sys.stdout)
"""
FRAMES = 9


def random_case(seed):
    """Return two trees of fixed and moving frames, with samples a little out of order, and lookups in them."""
    random, samples = np.random.default_rng(seed), []
    for child in range(1, FRAMES):
        parent = "island" if child == FRAMES - 1 else f"frame{random.integers(child)}"
        static = bool(random.random() < 0.3)
        ticks = [0] if static else random.choice(640, random.integers(2, 30), replace=False)
        for tick in ticks:  # of 1/64 s, which both floats and nanoseconds hold exactly
            pose = {
                "translation": random.normal(size=3).tolist(),
                "rotation": Rotation.random(None, random).as_quat().tolist(),
            }
            samples.append((Transform(parent=parent, child=f"frame{child}", time=100 + int(tick) / 64, **pose), static))
    samples.sort(key=lambda sample: sample[0].time + random.uniform(0, 0.5))
    times = [0.0, samples[-1][0].time, *(100 + random.integers(-64, 700, 4) / 64).tolist()]
    pairs = [random.choice(FRAMES, 2, replace=False) for _ in range(10)]
    return samples, [(f"frame{target}", f"frame{source}", time) for target, source in pairs for time in times]


def test_we_give_the_transforms_that_tf2_gives_and_refuse_what_it_refuses():
    if subprocess.run([*SYSTEM_PYTHON, "import tf2_py, geometry_msgs.msg"], capture_output=True).returncode:
        pytest.skip("No tf2. Run: sudo apt-get install python3-tf2 python3-geometry-msgs")
    cases = [random_case(seed) for seed in range(30)]
    asked = json.dumps(cases, default=asdict)
    theirs = json.loads(subprocess.check_output([*SYSTEM_PYTHON, TF2], input=asked, text=True))

    for (samples, questions), answers in zip(cases, theirs, strict=True):
        buffer = TransformBuffer()
        for sample, static in samples:
            buffer.add(sample, static)
        for question, answer in zip(questions, answers, strict=True):
            if answer is None:
                with pytest.raises(FrameError):
                    buffer.lookup(*question)
            else:
                expected = np.column_stack([Rotation.from_quat(answer[3:]).as_matrix(), answer[:3]])
                np.testing.assert_allclose(buffer.lookup(*question)[:3], expected, atol=1e-7)
    assert 0.2 < np.mean([answer is None for answers in theirs for answer in answers]) < 0.7
