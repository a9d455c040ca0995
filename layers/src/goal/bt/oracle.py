"""Runs trees in BehaviorTree.CPP, through behaviortreepy, for the test in oracle.rs.

Reads a JSON list of cases on standard input, and writes each one's trace as JSON.
"""

import itertools
import json
import sys
from typing import TypedDict

from behaviortreepy import BehaviorTreeFactory, Blackboard, NodeStatus

STATUSES = {"S": NodeStatus.SUCCESS, "F": NodeStatus.FAILURE, "R": NodeStatus.RUNNING}


class Case(TypedDict):
    xml: str
    # For each leaf's node number, the statuses that it gives in turn.
    leaves: dict[str, str]
    # For each tick, the values of the keys a and b.
    keys: list[list[int]]


def add_leaf(factory: BehaviorTreeFactory, node: str, script: str, trace: list[str]) -> None:
    statuses = itertools.cycle(script)

    def answer(event: str) -> NodeStatus:
        trace.append(f"{event} {node}")
        return STATUSES[next(statuses)]

    factory.register_simple_stateful_action(
        f"Leaf{node}",
        lambda *_: answer("start"),
        lambda *_: answer("tick"),
        lambda *_: trace.append(f"halt {node}"),
    )


def run(case: Case) -> list[str]:
    trace: list[str] = []
    factory = BehaviorTreeFactory()
    for node, script in case["leaves"].items():
        add_leaf(factory, node, script, trace)
    blackboard = Blackboard.create()
    tree = factory.create_tree_from_text(case["xml"], blackboard)
    for a, b in case["keys"]:
        blackboard.set_int("a", a)
        blackboard.set_int("b", b)
        trace.append(tree.tick_exactly_once().name.capitalize())
    finished = list(trace)
    tree.halt_tree()
    return finished


json.dump([run(case) for case in json.load(sys.stdin)], sys.stdout)
