import pytest

from ground3d.language.command import read_command

COMMANDS = {
    "go": """
        go to the chair | Go to the chair. | Hey robot, please drive over to the desk | could you go to the sofa?
        take me to the door | approach the table | go to the chair that is not red | go to the stop sign
        There is a chair by the door. Go to it. | go to the desk and stop | I want you to head towards the window
        go to the chair, not the stool | go to the chair that isn't by the door
        go to the chair on the left when facing the window | go to the desk on the right if you stand at the door
        go to the door stop | go to the desk and wait there | go to the first chair after the desk
        enter the kitchen and take the cup | make your way to the desk | wait by the door | go in front of the tv
        no, go to the desk | go to the emergency exit | go to the desk, will you? | Marvin go to the desk
    """,
    "refer": """
        the chair left of the desk | find the chair | the chair that is not red | stop sign by the door | go | ...
        the chair you see when you go to the door | he said, go to the door | bring me the cup | the door stop
        don't pick the red chair, pick the other | the one by the door | the chair with no arms | help me find the cup
        stand at the door, it is the left one | take the cup, then go to the sofa | I go to the sofa
        the cabinets hang on the wall | move the chair to the desk
    """,
    "ask": """
        where is the chair | Where's the chair? | did you go to the chair | go to the chair? | which chair is red
        how do I go to the desk | should I go to the sofa | can you see the sofa? | Go to the desk. Is it far?
        is it the yellow one | go to the chair\N{FULLWIDTH QUESTION MARK} | maybe the yellow one
        go to the sofa, I guess
    """,
    "negated": """
        don't go to the chair | Don\N{RIGHT SINGLE QUOTATION MARK}t go near the stove | do not approach the door
        never drive to the stairs | please dont go to the sofa | I don't want you to go to the chair
        you shouldn't go to the desk | can you not go to the chair | stay away from the oven | go away from the desk
        avoid the table | go to the chair, no | go to the chair. Actually, don't. | go to the chair later
        go to the desk when I say so | don't stop | go to the sofa but don't go near the desk
        Never. Go to the sofa. | Do not, ever, go to the sofa | go to the desk if it is free
        go to the sofa after lunch | go to the sofa in ten seconds | go to the door at 5 pm
        go to the bed, scratch that | go to anything but the bed
        go to the desk when you are done | go to the desk when I come home | go to the sofa. No, don't do that.
    """,
    "stop": """
        stop | STOP! | robot, stop | please stop moving | halt | stop stop stop | cancel that | no stop | wait
        stop going to the chair | don't move | go to the chair, no, stop | could you stop | emergency stop
        I said stop | Marvin stop | you need to stop right now | go to the chair no stop | whoa | wait a second
        hold it | stay where you are | don't move an inch | go to the chair no wait
    """,
}
CASES = [
    (command.strip(), intent)
    for intent, listed in COMMANDS.items()
    for command in listed.strip().replace("\n", "|").split("|")
]


@pytest.mark.parametrize(("command", "intent"), CASES)
def test_intent(command, intent):
    assert read_command(command).intent == intent


@pytest.mark.parametrize(
    "command",
    [
        "no, the blue one",
        "no the blue one",
        "sorry, the desk",
        "I meant the desk",
        "the desk instead",
        "no, go to the tv",
    ],
)
def test_a_correction_halts_before_it_is_grounded(command):
    assert read_command(command).halts


@pytest.mark.parametrize(
    "command", ["go to the desk", "go to the desk and wait there", "where is the cup?", "sorry, can you see it?", "yes"]
)
def test_other_commands_leave_a_trip_alone(command):
    assert not read_command(command).halts


@pytest.mark.parametrize("command", ["There's a baby on the floor!", "the cat!"])
def test_a_shouted_warning_halts_though_it_describes_something(command):
    assert read_command(command).halts


def test_a_negation_at_the_end_waits_for_its_verb():
    assert read_command("please don't").ends_in_negation
    assert read_command("I don't want you to").ends_in_negation
    assert not read_command("not the desk").ends_in_negation
