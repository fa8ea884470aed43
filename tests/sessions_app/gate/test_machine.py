from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from planner.scene.commands import Risk
from planner.scene.plan import MaxIterations, NoProgress, RiskThreshold, UserDenied
from sessions_app.gate import machine
from sessions_app.gate.machine import Progress, Refused, Run, State, Status

STOPS = st.one_of(
    st.builds(MaxIterations, value=st.integers(1, 4)),
    st.builds(NoProgress, iterations=st.integers(1, 3)),
    st.builds(RiskThreshold, max_risk=st.sampled_from(Risk)),
    st.just(UserDenied()),
)
RUNS = st.builds(
    Run,
    steps=st.lists(st.builds(Progress, st.sampled_from(Risk), st.booleans()), max_size=4).map(
        tuple
    ),
    stops=st.lists(STOPS, max_size=3).map(tuple),
    max_retries=st.integers(0, 2),
    denial=st.sampled_from(["", "", "", "too big"]),
).map(machine.begin)
CALLS = {
    "approve": lambda run, index: machine.approve(run, [index]),
    "reject": machine.reject,
    "succeed": lambda run, index: machine.succeed(run, [index]),
    "fail 1": lambda run, index: machine.fail(run, index, attempt=1),
    "fail 2": lambda run, index: machine.fail(run, index, attempt=2),
    "fail 3": lambda run, index: machine.fail(run, index, attempt=3),
    "claim": lambda run, _: machine.claim(run),
    "expire": lambda run, _: machine.expire_claim(run),
}
# Weighted, and mostly aimed at the offered action, so that runs get past their first steps.
NAMES = st.sampled_from([*CALLS, *["approve", "succeed"] * 4])
ORDERS = st.lists(st.tuples(NAMES, st.none() | st.none() | st.integers(0, 4)), max_size=25)


def played(run, order):
    for name, chosen in order:
        index = (machine.verdict(run).index or 0) if chosen is None else chosen
        before = run
        with suppress(Refused):
            run = CALLS[name](run, index)
        yield name, index, before, run


@settings(max_examples=300)
@given(RUNS, ORDERS)
def test_no_order_of_calls_makes_an_unapproved_or_denied_action_ready(run, order):
    allowed = {i for i, step in enumerate(run.steps) if step.approved and not step.checkpoint}
    for name, index, before, now in played(run, order):
        at_its_turn = index == before.current or index % run.window or index == 0
        if name == "approve" and at_its_turn:
            allowed.add(index)
        verdict = machine.verdict(now)
        ran = {i for i, step in enumerate(now.steps) if step.attempts or step.state == "claimed"}
        offered = {verdict.index} if verdict.status is Status.READY else set()
        assert ran | offered <= (set() if run.denial else allowed)
        assert not (offered and any(step.rejected for step in now.steps))
        assert all(step.attempts <= run.max_retries + 1 for step in now.steps)


@given(RUNS, ORDERS)
def test_a_repeated_call_changes_nothing_and_an_ended_session_stays_ended(run, order):
    for name, index, before, now in played(run, order):
        if now != before:
            assert CALLS[name](now, index) == now
        if machine.verdict(before).ended:
            assert machine.verdict(now).status == machine.verdict(before).status


def claimed_run():
    steps = (
        Progress(Risk.LOW, True),
        Progress(Risk.LOW, True),
        Progress(Risk.HIGH),
        Progress(Risk.LOW, True),
    )
    return machine.claim(Run(steps))


def test_a_claim_takes_the_consecutive_ready_actions_once():
    run = claimed_run()
    assert [step.state for step in run.steps] == ["claimed", "claimed", "pending", "pending"]
    assert machine.claimable(run) == []


def test_an_expired_claim_waits_for_a_person_or_a_late_result():
    run = machine.expire_claim(claimed_run())
    assert (machine.verdict(run).status, machine.claimable(run)) == (Status.WAITING, [])
    assert machine.succeed(run, [0]).steps[0].state is State.SUCCEEDED
    assert machine.approve(run, [0]) == run
    assert machine.claimable(machine.release(run)) == [0, 1]  # the batch, whole
