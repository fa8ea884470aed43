"""Builds the requests of agents that disagree."""

from uuid import uuid4

from tests.plugin import edit


def proposal(name, confidence=1.0, priority=0, element="door", **design):
    return {
        "proposal_id": name,
        "agent_id": f"agent_{name}",
        "target_element_id": element,
        "proposed_design": design,
        "confidence": confidence,
        "priority": priority,
    }


def request(*proposals, element="door", task_id=None, **parameters):
    return {
        "task_id": task_id or str(uuid4()),
        "agent_id": "conflict_resolver",
        "parameters": {
            "command_type": "resolve_design_conflict",
            "target_element_id": element,
            "proposals": proposals,
            **parameters,
        },
    }


def ballot(voter, ranking, **weight):
    return {"voter": voter, "ranking": list(ranking), **weight}


def lift(height, actor="Bench"):
    return edit("modifyActor", names=[actor], deltaLocation={"x": 0, "y": 0, "z": height})


def winner(result):
    return result["winning_proposal"]["proposal_id"]
