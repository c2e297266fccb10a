"""A real kube-apiserver and its etcd. There is no node, so nothing that it accepts ever runs."""

import asyncio
import secrets
from functools import partial

import yaml
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from harness.processes import free_port
from slow.programs import Daemon, answers, run, tool, with_tools


class ApiServer:
    def __init__(self, folder):
        token, port = secrets.token_hex(16), free_port()
        store, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        (folder / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
        key = ec.generate_private_key(ec.SECP256R1())
        (folder / "key.pem").write_bytes(
            key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption())
        )
        etcd = [
            tool("etcd"),
            f"--listen-client-urls={store}",
            f"--advertise-client-urls={store}",
            f"--listen-peer-urls={peer}",
        ]
        api = [
            tool("kube-apiserver"),
            f"--etcd-servers={store}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            # It refuses to publish a loopback address as its endpoint.
            "--endpoint-reconciler-type=none",
            f"--secure-port={port}",
            f"--cert-dir={folder / 'certificates'}",
            f"--token-auth-file={folder / 'tokens.csv'}",
            "--service-account-issuer=https://localhost",
            f"--service-account-key-file={folder / 'key.pem'}",
            f"--service-account-signing-key-file={folder / 'key.pem'}",
            "--service-cluster-ip-range=10.96.0.0/24",
        ]
        self._env = with_tools(HOME=folder, KUBECONFIG=folder / "no-config")
        self._kubectl = [
            tool("kubectl"),
            f"--server=https://127.0.0.1:{port}",
            f"--certificate-authority={folder / 'certificates/apiserver.crt'}",
            f"--token={token}",
            "--warnings-as-errors",
        ]
        self._daemons = [
            Daemon(etcd, folder / "etcd", self._env, partial(answers, f"{store}/health")),
            Daemon(api, folder / "api", self._env, self._is_ready),
        ]

    async def start(self):
        for daemon in self._daemons:
            await daemon.start()

    def stop(self):
        for daemon in reversed(self._daemons):
            daemon.kill()

    def kubectl(self, *arguments, objects=(), check=True):
        return run(*self._kubectl, *arguments, env=self._env, stdin=yaml.safe_dump_all(objects), check=check)

    async def _is_ready(self):
        await asyncio.sleep(0.3)
        return self.kubectl("get", "--raw", "/readyz", check=False).returncode == 0
