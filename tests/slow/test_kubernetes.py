"""deploy/k8s, on a real API server, and the links between its objects, which no API server checks."""

import copy
import shutil
from itertools import starmap
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml

from askrelay_core import __version__
from askrelay_core.settings import Settings, variable
from slow.api_server import ApiServer
from slow.manifests import FOLDERS, K8S, build, container_of, of_kind, render, selects, variables_of, workloads
from slow.programs import ROOT, TOOLS

DRY_RUN = ("apply", "--server-side", "--dry-run=server", "--validate=strict")

CUSTOM_KINDS = {
    "PodMonitor": "monitoring.coreos.com",
    "PrometheusRule": "monitoring.coreos.com",
    "HTTPRoute": "gateway.networking.k8s.io",
}

each_folder = pytest.mark.parametrize("name", FOLDERS)


def custom_kind(kind, group):
    """Stands in for another project's definition, with no schema."""
    plural = f"{kind.lower()}s"
    # The API server wants this of any definition in a group under k8s.io.
    annotations = {"api-approved.kubernetes.io": "unapproved, a stand-in"}
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}", "annotations": annotations},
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


def public_host(objects):
    [entry] = [each["spec"] for each in objects if each["kind"] in ("Ingress", "HTTPRoute")]
    return entry["hostnames"][0] if "hostnames" in entry else entry["rules"][0]["host"]


@pytest.fixture
def copy_of_k8s(tmp_path):
    return shutil.copytree(K8S.parent, tmp_path / "deploy") / "k8s"


@pytest.fixture(scope="module")
async def cluster(tmp_path_factory):
    cluster = ApiServer(tmp_path_factory.mktemp("cluster"))
    try:
        await cluster.start()
        # A dry run does not create the namespace that the other objects need.
        namespace = of_kind(render("base"), "Namespace")["askrelay"]
        cluster.kubectl("apply", "-f-", objects=[namespace, *starmap(custom_kind, CUSTOM_KINDS.items())])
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
        assert settings.public_url == f"https://{public_host(objects)}"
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


@each_folder
@pytest.mark.parametrize("kubectl", ["kubectl-1.25", "kubectl-1.29"])
def test_an_older_kubectl_builds_the_same_objects(name, kubectl):
    assert build(FOLDERS[name], kubectl) == render(name)


def test_the_manual_names_the_oldest_kubectl_that_is_tested():
    oldest = min(program.name for program in TOOLS.glob("kubectl-*")).removeprefix("kubectl-")

    assert f"kubectl {oldest} or later" in (ROOT / "docs/operations.md").read_text()


def test_the_ingress_takes_a_class_and_by_default_leaves_it_to_the_cluster(cluster, copy_of_k8s):
    file = copy_of_k8s / "base/ingress.yaml"
    file.write_text(file.read_text().replace("# ingressClassName:", "ingressClassName:"))
    ingress = of_kind(build(copy_of_k8s / "base"), "Ingress")["askrelay"]
    cluster.kubectl(*DRY_RUN, "-f-", objects=[ingress])

    assert ingress["spec"]["ingressClassName"] == "traefik"
    assert "ingressClassName" not in of_kind(render("base"), "Ingress")["askrelay"]["spec"]


def test_the_gateway_apis_route_has_the_ingresss_paths_and_no_time_limit():
    objects = render("gateway-api")
    rules = of_kind(objects, "HTTPRoute")["askrelay"]["spec"]["rules"]
    routes = {match["path"]["value"]: rule["backendRefs"][0] for rule in rules for match in rule["matches"]}
    [ingress] = of_kind(render("base"), "Ingress")["askrelay"]["spec"]["rules"]

    assert {path: backend["name"] for path, backend in routes.items()} == {
        path["path"]: path["backend"]["service"]["name"] for path in ingress["http"]["paths"]
    }
    for backend in routes.values():
        assert of_kind(objects, "Service")[backend["name"]]["spec"]["ports"][0]["port"] == backend["port"]
    assert {rule["timeouts"]["request"] for rule in rules} == {"0s"}


def test_with_s3_every_service_has_the_bucket_and_may_reach_it():
    objects = render("s3")
    policy = of_kind(objects, "NetworkPolicy")["to-the-object-store"]["spec"]
    for name, deployment in of_kind(objects, "Deployment").items():
        assert variables_of(container_of(deployment), objects)["ASKRELAY_FILES_URL"].startswith("s3://")
        assert selects(policy["podSelector"], labels_of(deployment))
        in_base = container_of(workloads(render("base"))[name])
        assert "ASKRELAY_FILES_URL" not in variables_of(in_base, render("base"))


@pytest.mark.parametrize("overlay", ["sentinel", "external-redis"])
def test_an_overlay_takes_every_component_at_once(cluster, copy_of_k8s, overlay):
    file = copy_of_k8s / "overlays" / overlay / "kustomization.yaml"
    components = [f"../../components/{folder.name}" for folder in (K8S / "components").iterdir()]
    file.write_text(file.read_text() + yaml.safe_dump({"components": [*components, "../../../prometheus"]}))
    objects = build(file.parent)
    cluster.kubectl(*DRY_RUN, "-f-", objects=objects)

    assert {"to-callbacks", "to-channels", "to-oauth-clients", "to-the-object-store", "to-the-provider"} <= set(
        of_kind(objects, "NetworkPolicy")
    )
    assert public_host(objects) == public_host(render("base"))
    assert "ASKRELAY_FILES_URL" in variables_of(container_of(workloads(objects)["gateway"]), objects)
    assert build(file.parent, "kubectl-1.25") == objects
