"""Sends commands at a steady rate, and reports times and conditions, for the node's benchmarks."""

import gc
import os
import sys
from collections import defaultdict, deque
from dataclasses import dataclass
from time import monotonic

import numpy as np
from ground3d_msgs.msg import Grounding

RATE_HZ = 10


@dataclass
class Exchange:
    sent: float
    result: Grounding | None = None
    received: float = np.inf

    @property
    def milliseconds(self):
        return 1000 * (self.received - self.sent)


def send_commands(client, commands):
    """Send the commands on the topic at 10 Hz, and return the exchanges and the number of surplus results."""
    exchanges, waiting, extra, remaining = [], defaultdict(deque), [], iter(commands)

    def send():
        if (command := next(remaining, None)) is None:
            timer.cancel()
            return
        exchanges.append(Exchange(monotonic()))
        waiting[command].append(exchanges[-1])
        client.send(command)

    def listen():
        for result in client.results:
            exchange = waiting[result.command].popleft() if waiting[result.command] else None
            if exchange:
                exchange.result, exchange.received = result, monotonic()
            else:
                extra.append(result)
        for received in (client.results, client.poses, client.approaches, client.markers):
            received.clear()
        return timer.is_canceled() and (not any(waiting.values()) or monotonic() > exchanges[-1].sent + 60)

    client.results.clear()
    gc.disable()  # a collection here would count as the node's time
    timer = client.node.create_timer(1 / RATE_HZ, send)
    client.wait_for(listen, timeout=np.inf)
    gc.enable()
    return exchanges, len(extra)


def check_none_lost(exchanges, extra):
    """Check that each command got exactly one answer. A refusal, such as BUSY, counts as a loss."""
    answered = sum(bool(each.result and each.result.decided_by) for each in exchanges)
    description = f"No command is lost: {answered:,} of {len(exchanges):,} answered, {extra} of them twice"
    description += "".join(
        {f"\n  {each.result.explanation}" for each in exchanges if each.result and not each.result.decided_by}
    )
    return {description: answered == len(exchanges) and not extra}


def check_latency(goal, times):
    share = np.mean(np.less_equal(times, goal))
    return {f"95 % are answered within {goal} ms: {share:.1%}": share >= 0.95}


def print_times(rows):
    print(f"{'ms':<26}{'median':>8}{'95 %':>8}{'most':>8}")
    for name, times in rows.items():
        print(f"{name:<26}" + "".join(f"{time:8.1f}" for time in np.percentile(times, (50, 95, 100), method="higher")))


def report_checks(conditions):
    """Print each condition, and exit with 1 unless every condition holds."""
    for description, holds in conditions.items():
        print("pass" if holds else "FAIL", description)
    print(f"Load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.")
    sys.exit(0 if all(conditions.values()) else 1)
