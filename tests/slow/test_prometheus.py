"""deploy/prometheus, with a real Prometheus that scrapes compose.yaml's replicas."""

import json
import math
import re

import pytest
import yaml

from harness.agents import WireAgent
from harness.processes import free_port
from harness.waiting import eventually
from slow.programs import ROOT, run, tool

FOLDER = ROOT / "deploy/prometheus"
CASES = ROOT / "tests/slow/alert_cases.yaml"
GROUPS = yaml.safe_load((FOLDER / "alerts.yaml").read_text())["groups"]
ALERTS = {rule["alert"] for group in GROUPS for rule in group["rules"]}


@pytest.fixture
def prometheus(stack, http):
    async def get(path, **parameters):
        async with http.get(f"http://{stack.addresses['prometheus']}:9090/api/v1/{path}", params=parameters) as reply:
            assert reply.status == 200, await reply.text()
            return (await reply.json())["data"]

    return get


@pytest.fixture(scope="module", autouse=True)
async def linked_chat(shared_stack):
    """Links a chat and sets a callback, since neither has metrics until it is used."""
    await shared_stack.exec("token", "create", "idle")
    await shared_stack.exec("token", "callback", "idle", f"http://127.0.0.1:{free_port()}")
    code = json.loads(await shared_stack.exec("channel", "add", "telegram", "--json"))["code"]
    await shared_stack.telegram.user("ana").link(code)


async def values(prometheus, query):
    return [float(series["value"][1]) for series in (await prometheus("query", query=query))["result"]]


async def until(prometheus, query, expected):
    seen = None

    async def matches():
        nonlocal seen
        return (seen := await values(prometheus, query)) == expected

    try:
        await eventually(matches, timeout=40, pause=0.2)
    finally:
        assert seen == expected, query


def test_each_alert_fires_when_it_should_and_not_before():
    run(tool("promtool"), "check", "config", FOLDER / "prometheus.yaml")
    run(tool("promtool"), "test", "rules", CASES)

    checks = [check for case in yaml.safe_load(CASES.read_text())["tests"] for check in case["alert_rule_test"]]
    assert {check["alertname"] for check in checks if check.get("exp_alerts")} == ALERTS
    assert {check["alertname"] for check in checks if not check.get("exp_alerts")} == ALERTS


def test_the_operator_has_the_same_rules():
    assert yaml.safe_load((FOLDER / "operator/rules.yaml").read_text())["spec"]["groups"] == GROUPS


def test_the_manual_covers_each_alert():
    manual = (ROOT / "docs/operations.md").read_text()
    assert [alert for alert in ALERTS if f"`{alert}`" not in manual] == []


async def test_every_replica_reports_the_true_number_pending(stack, http, prometheus):
    agent = await WireAgent(stack, http, token=stack.token).connect()
    ids = [await agent.submit() for _ in range(7)]
    await until(prometheus, "askrelay_questions_pending", [7] * len(stack.replicas))

    await stack.person.answer(ids.pop(), "Yes")
    await stack.person.decline(ids.pop())
    await until(prometheus, "askrelay_questions_pending", [5] * len(stack.replicas))

    for question_id in ids:
        await agent.call("cancel_question", id=question_id)
    await until(prometheus, "askrelay_questions_pending", [0] * len(stack.replicas))


async def test_every_dashboard_query_returns_data(stack, http, prometheus):
    # A rate needs a sample from before the answer.
    await until(prometheus, "count(askrelay_time_to_answer_seconds_count)", [len(stack.replicas)])
    agent = await WireAgent(stack, http, token=stack.token).connect()
    await stack.person.answer(await agent.submit(), "Yes")
    panels = json.loads((FOLDER / "dashboard.json").read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    assert len(queries) >= len(panels) > 0

    for query in queries:
        as_grafana_sends_it = query.replace("$namespace", ".*").replace("$__rate_interval", "1m")

        async def has_data(query=as_grafana_sends_it):
            return any(map(math.isfinite, await values(prometheus, query)))

        await eventually(has_data, pause=0.2)


async def test_the_alerts_read_metrics_that_exist(stack, prometheus):
    await until(prometheus, "sum(askrelay_store_up)", [len(stack.replicas)])
    rules = [rule for group in (await prometheus("rules"))["groups"] for rule in group["rules"]]
    read = {name for rule in rules for name in re.findall(r"askrelay_\w+", rule["query"])}

    assert {rule["name"] for rule in rules} == ALERTS
    assert read <= set(await prometheus("label/__name__/values"))


async def test_a_store_that_is_down_starts_its_alert_and_reports_no_number(stack, prometheus):
    await until(prometheus, "sum(askrelay_store_up)", [len(stack.replicas)])
    stack.daemons["redis"].kill()

    await until(prometheus, 'ALERTS{alertname="AskrelayStoreDown"}', [1])
    assert await values(prometheus, "askrelay_questions_pending") == []

    await stack.up()
    await until(prometheus, "count(askrelay_questions_pending)", [len(stack.replicas)])
    await until(prometheus, 'ALERTS{alertname="AskrelayStoreDown"}', [])
