"""The Sentinel overlay's pods as plain processes, with the commands, variables, files and probes that it renders."""

import asyncio
import re
import shutil
from functools import partial

import redis

from slow.manifests import REDIS_SECRET, container_of, of_kind, render, variables_of, workloads
from slow.programs import Daemon, new_address, run, with_tools


class SentinelPods:
    def __init__(self, folder):
        self._folder, self._objects = folder, render("sentinel")
        owners = {
            f"{name}-{index}": workload
            for name, workload in of_kind(self._objects, "StatefulSet").items()
            for index in range(workload["spec"]["replicas"])
        }
        self.addresses = {pod: new_address() for pod in owners}
        self.pods = {pod: self._daemon(pod, workload) for pod, workload in owners.items()}
        self.servers = [pod for pod in owners if pod.startswith("redis")]
        self.sentinels = [pod for pod in owners if pod.startswith("sentinel")]

    @property
    def store_url(self):
        variables = variables_of(container_of(workloads(self._objects)["gateway"]), self._objects)
        return self._resolved(variables["ASKRELAY_REDIS_URL"])

    async def start(self, *pods):
        await asyncio.gather(*(self.pods[pod].start() for pod in pods))

    def kill(self, *pods):
        for pod in pods:
            self.pods[pod].kill()

    def lose_volume(self, pod):
        shutil.rmtree(self._folder / pod)
        (self._folder / pod).mkdir()

    def client(self, pod):
        port = 26379 if pod in self.sentinels else 6379
        return redis.Redis(
            self.addresses[pod], port, password=REDIS_SECRET["password"], decode_responses=True, retry=None, protocol=2
        )

    def role(self, pod):
        """`master` or `slave`, or None if it does not answer."""
        try:
            return self.client(pod).info("replication")["role"]
        except redis.ConnectionError:
            return None

    def primary(self):
        [primary] = [pod for pod in self.servers if self.role(pod) == "master"]
        return primary

    def is_whole(self):
        """Every Sentinel sees a sound primary, two linked replicas and its two peers."""

        def sees_all(sentinel):
            view, replicas = sentinel.sentinel_master("askrelay"), sentinel.sentinel_slaves("askrelay")
            states = [(replica["flags"], replica["master-link-status"]) for replica in replicas]
            return (view["flags"], view["num-other-sentinels"], states) == ("master", 2, [("slave", "ok")] * 2)

        return all(sees_all(self.client(pod)) for pod in self.sentinels)

    def _resolved(self, text):
        return re.sub(r"\b(redis|sentinel)-\d\b", lambda found: self.addresses[found[0]], text)

    def _daemon(self, pod, workload):
        container, address, files = container_of(workload), self.addresses[pod], self._folder / "config"
        [volume] = workload["spec"]["template"]["spec"]["volumes"]
        [mount] = [mount["mountPath"] for mount in container["volumeMounts"] if mount["name"] == volume["name"]]
        files.mkdir(exist_ok=True)
        for name, text in of_kind(self._objects, "ConfigMap")[volume["configMap"]["name"]]["data"].items():
            (files / name).write_text(text)
        variables = variables_of(container, self._objects, pod)
        env = with_tools(**{name: self._resolved(value) for name, value in variables.items()})
        command = [word.replace(mount, str(files)) for word in container["command"]]
        probe = [word.replace("127.0.0.1", address) for word in container["readinessProbe"]["exec"]["command"]]
        return Daemon([*command, "--bind", address], self._folder / pod, env, partial(_passes, probe, env))


async def _passes(probe, env):
    await asyncio.sleep(0.2)
    return (await asyncio.to_thread(run, *probe, env=env, check=False)).returncode == 0
