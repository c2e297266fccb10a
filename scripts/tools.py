"""Installs the programs that tests/slow runs, mostly into .tools/bin, and the clients and frameworks that it drives."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".tools"
DOWNLOADER = ROOT / "services/cli/askrelay/local/download.py"
CLIENT = ROOT / "tests/slow/typescript"
FRAMEWORKS = ROOT / "tests/slow/frameworks"

S3_SERVER = "minio-server 2025.*"

# conda-forge packages, and the programs taken from each. Caddy and Redis match the images that we name.
PACKAGES = {
    "actionlint 1.7.*": ["actionlint"],
    "caddy 2.11.*": ["caddy"],
    "docker-compose 5.*": ["docker-compose"],
    "etcd 3.*": ["etcd"],
    "geckodriver 0.37.*": ["geckodriver"],
    "kubernetes-client 1.34.*": ["kubectl"],
    "kubernetes-server 1.34.*": ["kube-apiserver"],
    "mailpit 1.*": ["mailpit"],
    S3_SERVER: ["minio"],
    "nodejs 24.*": ["node", "npm"],
    "ntfy 2.*": ["ntfy"],
    "prometheus >=2.34": ["prometheus"],
    "redis-server 8.*": ["redis-server", "redis-cli"],
    "shellcheck 0.11.*": ["shellcheck"],
}

# Older kubectls, which must also build deploy/k8s: the oldest that the docs name, and one with kustomize 5.0.
OLD_KUBECTLS = ("1.25", "1.29")

# Programs that need much of the system around them, and Debian's package of each.
SYSTEM_PACKAGES = {
    "firefox": "firefox-esr",
    "WebKitWebDriver": "webkit2gtk-driver",
    "Xvfb": "xvfb",
    "soffice": "libreoffice-calc-nogui",
}


def install_package(spec: str, programs: list[str], suffix: str = "") -> None:
    """`suffix` is added to the names of the folder and the programs, so that a second version can be installed."""
    prefix = TOOLS / (spec.split()[0] + suffix)
    record = prefix / ".spec"
    if not (record.exists() and record.read_text() == spec):
        print(f"Downloading {spec} from conda-forge into {prefix}.", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        subprocess.run([sys.executable, "-P", DOWNLOADER, spec, prefix], check=True)
        record.write_text(spec)
    for program in programs:
        link(prefix / "bin" / program, suffix)


def install_promtool() -> None:
    """Unpacks Debian's package, since conda-forge has none. Unlike installing it, that needs no root."""
    prefix = TOOLS / "promtool"
    program = Path(shutil.which("promtool") or prefix / "usr/bin/promtool")
    if not program.exists():
        if not shutil.which("apt-get"):
            sys.exit("tests/slow needs promtool, which comes with Prometheus. Put it on PATH.")
        print(f"Downloading promtool with apt-get into {prefix}.", file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "lists/partial").mkdir(parents=True)
            private = ["-qq", "-o", f"Dir::State::Lists={folder}/lists", "-o", f"Dir::Cache={folder}"]
            subprocess.run(["apt-get", *private, "update"], check=True)
            # Until Debian 13 it is part of the server's package.
            has_own_package = subprocess.run(["apt-cache", *private, "show", "promtool"], capture_output=True).stdout
            package = "promtool" if has_own_package else "prometheus"
            subprocess.run(["apt-get", *private, "download", package], cwd=folder, check=True)
            subprocess.run(["dpkg-deb", "--extract", *Path(folder).glob("*.deb"), prefix], check=True)
    link(program)


def install_system_packages() -> None:
    """Installs only the programs that are not on PATH. GitHub's runners have Firefox, and their apt has only a snap."""
    if missing := {program: name for program, name in SYSTEM_PACKAGES.items() if not shutil.which(program)}:
        if not shutil.which("apt-get"):
            sys.exit(f"tests/slow needs {', '.join(missing)}. Put each on PATH.")
        print(f"Installing {', '.join(missing.values())} with apt-get.", file=sys.stderr)
        apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "install", "--no-install-recommends", *missing.values()], check=True)


def link(program: Path, suffix: str = "") -> None:
    name, target = TOOLS / "bin" / (program.name + suffix), program.resolve(strict=True)
    name.unlink(missing_ok=True)
    name.symlink_to(target)


def npm_ci(folder: Path) -> None:
    lock, record = (folder / "package-lock.json").read_bytes(), folder / "node_modules/.installed-lock"
    if not (record.exists() and record.read_bytes() == lock):
        variables = os.environ | {"PATH": f"{TOOLS / 'bin'}{os.pathsep}{os.environ['PATH']}"}
        subprocess.run([TOOLS / "bin/npm", "ci", "--no-audit", "--no-fund"], cwd=folder, env=variables, check=True)
        record.write_bytes(lock)


def install_npm_packages() -> None:
    npm_ci(CLIENT)
    modules = CLIENT / "node_modules"
    for program in ("codex", "conformance", "gemini"):
        link(modules / ".bin" / program)
    # npm runs no install scripts here, so these lines pick this machine's build of each program, as those would.
    build = "linux-arm64" if platform.machine() == "aarch64" else "linux-x64"
    link(modules / f"@anthropic-ai/claude-code-{build}/claude")
    link(modules / f"opencode-{build}/bin/opencode")


def install_frameworks() -> None:
    """Gives each example an environment of its own, with the client as it is now and nothing else of askrelay."""
    uv = [sys.executable, "-m", "uv", "--quiet"]
    for pins in sorted(FRAMEWORKS.glob("*.txt")):
        folder = TOOLS / "frameworks" / pins.stem
        if not (folder / "bin/python").exists():
            print(f"Installing {pins.stem} into {folder}.", file=sys.stderr)
            subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, folder], check=True)
        options = ["--python", str(folder), "--exact", "--compile-bytecode", "--reinstall-package", "askrelay-client"]
        subprocess.run([*uv, "pip", "install", *options, "-r", pins, ROOT / "clients/python"], check=True)
    folder = TOOLS / "frameworks/typescript"
    folder.mkdir(exist_ok=True)
    for name in (".npmrc", "package.json", "package-lock.json"):
        shutil.copy(ROOT / "examples/typescript" / name, folder)
    npm_ci(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only-s3", action="store_true", help="install the S3 server and nothing else")
    only_s3 = parser.parse_args().only_s3
    (TOOLS / "bin").mkdir(parents=True, exist_ok=True)
    if only_s3:
        install_package(S3_SERVER, PACKAGES[S3_SERVER])
        return
    for spec, programs in PACKAGES.items():
        install_package(spec, programs)
    for version in OLD_KUBECTLS:
        install_package(f"kubernetes-client {version}.*", ["kubectl"], suffix=f"-{version}")
    install_promtool()
    install_system_packages()
    install_npm_packages()
    install_frameworks()


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        sys.exit(failure.returncode)
