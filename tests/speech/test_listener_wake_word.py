import pytest

from ground3d.speech.listener import WakeWordGate


@pytest.mark.parametrize(
    ("wake_word", "text", "command"),
    [
        ("", "Go to the sofa.", "Go to the sofa."),
        ("robot", "Robot, go to the sofa.", "go to the sofa."),
        ("robot", "Hey, Robot! Don't go there.", "Don't go there."),
        ("hey marvin", "Hey Marvyn, a cup, please.", "a cup, please."),
        ("turtlebot", "Turtle bot, go to the door.", "go to the door."),
        ("robot", "Go to the sofa.", ""),
        ("robot", "I told the robot, go to the sofa.", ""),
        ("robot", "Rob, go to the sofa.", ""),
        ("robot", "", ""),
        ("robot", "Stop!", "Stop!"),
    ],
)
def test_only_what_is_said_to_the_robot_passes(wake_word, text, command):
    assert WakeWordGate(wake_word).command_in(text, 0, 1) == command


def test_the_wake_word_alone_lets_one_command_follow_soon():
    gate = WakeWordGate("robot")
    said = [("Robot.", 0), ("the sofa", 3), ("the desk", 5), ("Robot?", 10), ("the door", 17)]
    assert [gate.command_in(text, start, start + 1) for text, start in said] == ["", "the sofa", "", "", ""]
