"""deploy/k8s, on a real API server, and the links between its objects, which no API server checks."""

import copy
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from askrelay_core import __version__
from askrelay_core.settings import Settings, variable
from slow.api_server import ApiServer
from slow.manifests import FOLDERS, container_of, of_kind, render, selects, variables_of, workloads

DRY_RUN = ("apply", "--server-side", "--dry-run=server", "--validate=strict")

each_folder = pytest.mark.parametrize("name", FOLDERS)


def operator_kind(kind):
    """Stands in for the Prometheus Operator's definition, with no schema."""
    plural, group = f"{kind.lower()}s", "monitoring.coreos.com"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


def pod_of(workload):
    """What its controller would create. Pod Security is enforced on pods alone."""
    spec = copy.deepcopy(workload["spec"]["template"]["spec"])
    for claim in workload["spec"].get("volumeClaimTemplates", ()):
        name = claim["metadata"]["name"]
        spec["volumes"].append({"name": name, "persistentVolumeClaim": {"claimName": name}})
    return {"apiVersion": "v1", "kind": "Pod", "metadata": workload["metadata"], "spec": spec}


def labels_of(workload):
    return workload["spec"]["template"]["metadata"]["labels"]


@pytest.fixture(scope="module")
async def cluster(tmp_path_factory):
    cluster = ApiServer(tmp_path_factory.mktemp("cluster"))
    try:
        await cluster.start()
        # A dry run does not create the namespace that the other objects need.
        namespace = of_kind(render("base"), "Namespace")["askrelay"]
        cluster.kubectl("apply", "-f-", objects=[namespace, *map(operator_kind, ("PodMonitor", "PrometheusRule"))])
        cluster.kubectl("create", "serviceaccount", "default", "--namespace=askrelay")
        cluster.kubectl("wait", "--for=condition=Established", "crd", "--all")
        yield cluster
    finally:
        cluster.stop()


@each_folder
def test_the_api_server_accepts_every_object_and_pod(cluster, name):
    objects = render(name)
    pods = [pod_of(workload) for workload in workloads(objects).values()]

    assert len(cluster.kubectl(*DRY_RUN, "-k", FOLDERS[name]).stdout.splitlines()) == len(objects)
    assert len(cluster.kubectl(*DRY_RUN, "-f-", objects=pods).stdout.splitlines()) == len(pods) >= 3
    assert {each["metadata"].get("namespace") for each in objects if each["kind"] != "Namespace"} == {"askrelay"}


def test_the_api_server_refuses_a_pod_that_is_not_restricted_and_a_misspelt_field(cluster):
    gateway = workloads(render("base"))["gateway"]
    loose, misspelt = pod_of(gateway), pod_of(gateway)
    del loose["spec"]["securityContext"]["seccompProfile"]
    misspelt["spec"]["enableServiceLink"] = False

    assert (
        'forbidden: violates PodSecurity "restricted'
        in cluster.kubectl(*DRY_RUN, "-f-", objects=[loose], check=False).stderr
    )
    assert "enableServiceLink" in cluster.kubectl(*DRY_RUN, "-f-", objects=[misspelt], check=False).stderr


@each_folder
def test_each_service_gets_settings_that_it_accepts(name, monkeypatch):
    objects, known = render(name), set(map(variable, Settings.model_fields))
    for deployment in of_kind(objects, "Deployment").values():
        container = container_of(deployment)
        variables = variables_of(container, objects)
        for key, value in variables.items():
            monkeypatch.setenv(key, value)
        settings = Settings(data_dir=Path())

        assert {key for key in variables if key.startswith("ASKRELAY_")} <= known
        assert urlsplit(settings.redis_url).password
        assert settings.public_url == f"https://{of_kind(objects, 'Ingress')['askrelay']['spec']['rules'][0]['host']}"
        assert {"name": "http", "containerPort": settings.port} in container["ports"]
        assert container["image"].endswith(f":{__version__}")


@each_folder
def test_every_name_and_selector_leads_somewhere(name):
    objects = render(name)
    pods = [
        labels_of(workload) | {"statefulset.kubernetes.io/pod-name": f"{owner}-{index}"}
        for owner, workload in workloads(objects).items()
        for index in range(workload["spec"].get("replicas", 1))
    ]
    for each in objects:
        match each:
            case {"kind": "Service", "spec": {"selector": labels}}:
                assert any(labels.items() <= pod.items() for pod in pods), each
            case {"spec": {"selector": selector}} | {"spec": {"podSelector": selector}}:
                assert any(selects(selector, pod) for pod in pods), each
            case {"spec": {"scaleTargetRef": target}}:
                # A number of replicas would undo the autoscaler's at each apply.
                assert "replicas" not in workloads(objects)[target["name"]]["spec"]
    for workload in workloads(objects).values():
        for volume in workload["spec"]["template"]["spec"].get("volumes", ()):
            assert volume["configMap"]["name"] in of_kind(objects, "ConfigMap")
    assert of_kind(objects, "Secret") == {}


def test_the_ingress_sends_agents_to_the_gateways():
    [rule] = of_kind(render("base"), "Ingress")["askrelay"]["spec"]["rules"]
    routes = {path["path"]: path["backend"]["service"]["name"] for path in rule["http"]["paths"]}

    assert routes == {"/mcp": "gateway", "/v1": "gateway", "/": "realtime"}
    assert set(routes.values()) <= set(of_kind(render("base"), "Service"))


def test_an_external_redis_leaves_none_of_ours():
    assert [each for each in render("external-redis") if each["metadata"]["name"].startswith("redis")] == []
