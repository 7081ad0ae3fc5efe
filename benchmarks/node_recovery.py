"""Times goals while the VLM server is frozen, killed and restarted, and times cancels. It takes a minute.

make ros CMD="scripts/confine.sh python benchmarks/node_recovery.py"

The server is a scripted one, in a process of its own: it speaks the protocol and runs no model.
"""

import sys
from pathlib import Path
from time import monotonic

from ground3d_msgs.msg import Grounding
from node_load import print_times, report_checks

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.office import office
from support.ros_client import RosClient
from support.vlm_process import VlmProcess

COMMAND = "go to the chair closest to the desk"
DEADLINE = 2.0
GOALS, CANCELS = 3, 50
CANCEL_GOAL_MS = 200


def ask(client, meanwhile=lambda: None):
    """Send several goals at once, and return for each the milliseconds to its result and who decided."""
    sent = [(monotonic(), client.goal(COMMAND, DEADLINE)) for _ in range(GOALS)]
    meanwhile()
    ended = [(start, goal.wait()[1], monotonic()) for start, goal in sent]
    return [(1000 * (end - start), result.decided_by) for start, result, end in ended]


def cancel(client):
    """Return the milliseconds that it takes to cancel a goal that waits for the frozen server."""
    goal = client.goal(COMMAND)
    client.wait_for(lambda: "parse" in goal.stages)
    start = monotonic()
    goal.handle.cancel_goal_async()
    assert goal.wait()[1].outcome == Grounding.CANCELED
    return 1000 * (monotonic() - start)


def main():
    phases = {name: [] for name in ("up", "frozen", "killed in mid-call", "down", "restarted")}
    with VlmProcess(13) as vlm, RosClient(mode="seeground", vlm=vlm.url, resolution=280) as client:
        client.start()
        client.publish_cloud(office().cloud)
        client.publish_objects(office().objects)
        for _ in range(5):
            phases["up"] += ask(client)
            vlm.freeze()
            phases["frozen"] += ask(client)
            phases["killed in mid-call"] += ask(client, meanwhile=vlm.kill)
            phases["down"] += ask(client)
            vlm.start()
            phases["restarted"] += ask(client)
        vlm.freeze()
        cancels = [cancel(client) for _ in range(CANCELS)]

    print_times({name: [time for time, _ in goals] for name, goals in phases.items()} | {"cancel": cancels})
    times, deciders = zip(*(goal for goals in phases.values() for goal in goals), strict=True)
    on_time, answered = sum(time <= 1000 * DEADLINE for time in times), sum(map(bool, deciders))
    by_vlm = [decider == "vlm" for _, decider in phases["restarted"]]
    report_checks(
        {
            f"Every goal has its result within its {DEADLINE:g} s: {on_time} of {len(times)}": on_time == len(times),
            f"Every result is an answer: {answered} of {len(times)}": answered == len(times),
            f"The VLM decides again once it is back: {sum(by_vlm)} of {len(by_vlm)}": all(by_vlm),
            f"Cancel returns within {CANCEL_GOAL_MS} ms: {max(cancels):.0f} at most": max(cancels) <= CANCEL_GOAL_MS,
        }
    )


if __name__ == "__main__":
    main()
