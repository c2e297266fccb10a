"""Checks the store, and the devices that are signed in."""

import asyncio
import shlex
import sys
from collections.abc import Iterator

from askrelay.doctor.archive import check_archive
from askrelay.doctor.callbacks import check_callback
from askrelay.doctor.chats import check_bots
from askrelay.doctor.destinations import check_destination, is_working
from askrelay.doctor.findings import Finding, fault, note, ok
from askrelay.doctor.sign_on import check_accounts
from askrelay.local.store_access import how_to_raise_the_limit
from askrelay.local.store_files import copies_folder, find_damage
from askrelay.local.store_program import find_program
from askrelay_client.local_server import RunningServer
from askrelay_core.errors import SetupError, StoreAway, StoreRefused
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_core.store.figures import Figures
from askrelay_core.store.rows import DeviceRecord

_AGAIN = "Turn notifications off and on again in the app's settings, on that device."
_PUSH_FAULTS = {
    "retrying": "Check that this machine can reach the push service. askrelay keeps trying.",
    "gone": _AGAIN,
    "unauthorized": (
        "Set VAPID_SUBJECT to a real mailto: address or https:// URL, and check this machine's clock: Apple says "
        f"BadJwtToken for either. If the reason names the key: {_AGAIN}"
    ),
    "refused": _AGAIN,
}


def check_store(settings: Settings, running: RunningServer | None) -> Iterator[Finding]:
    if settings.redis_url:
        remedy = "Start that Redis, or mend ASKRELAY_REDIS_URL."
        yield from asyncio.run(_check_contents(settings.redis_url, settings, remedy))
    elif sys.platform == "win32":
        yield fault("store", "Windows has no Redis for askrelay to run.", "Use WSL 2, or set ASKRELAY_URL.")
    else:
        yield from _check_private(settings, running)


def _check_private(settings: Settings, running: RunningServer | None) -> Iterator[Finding]:
    from askrelay.local.private_store import PrivateStore

    folder = settings.data_dir / "store"
    remedy = f"Read {folder / 'server.log'}, and check that the disk has room. Then run `askrelay stop` and `askrelay`."
    if any(copies_folder(folder).glob("*")):
        text = "Its file once had an unfinished end, as after a power cut. It started with all that was whole."
        yield note("store", text, f"If all is well, delete the copy in {copies_folder(folder)}.")
    if (folder / "server.lock").exists() and (private := PrivateStore(settings.data_dir)).is_alive():
        yield from asyncio.run(_check_contents(private.url, settings, remedy))
        return
    try:
        program = find_program(folder)
    except SetupError as error:
        yield fault("store", "No program here can read its data.", error.message)
        return
    damage = find_damage(folder, program) if program else None
    if damage and not damage.is_torn_end:
        yield fault("store", f"It cannot start. {damage}", damage.remedy)
    elif damage:
        text = f"{damage.file} has an unfinished end, as after a power cut."
        yield note("store", text, "Start the server, which keeps a copy and goes on with all that is whole.")
    elif running:
        yield fault("store", "The server is running, and its store is not.", remedy)
    else:
        program = program or "Valkey from conda-forge"
        yield note("store", f"It starts with the server, on {program}.", "Start that to have the devices checked too.")


async def _check_contents(url: str, settings: Settings, remedy: str) -> list[Finding]:
    async with Store(url, settings) as store:
        try:
            await store.prepare(must_exist=True)
            figures = await store.figures()
            findings = [_check_memory(figures, settings), *_check_settings(figures), *await check_archive(store)]
            destinations = await store.destinations.all()
            reached = {destination.owner for destination in destinations if is_working(destination)}
            for record in await store.people.all():
                name = record.person.name
                findings += _check_devices(name, await store.devices.all(record.person), name in reached)
            findings += map(check_destination, destinations)
            findings += map(check_callback, figures.callbacks)
            findings += await check_bots(store, settings)
            findings += await check_accounts(store, settings)
        except StoreAway:
            return [fault("store", f"It cannot be reached ({store.fault or 'it does not reply'}).", remedy)]
        except StoreRefused as error:
            return [fault("store", error.message, f"Redis said: {error.reply}")]
        except SetupError as error:
            return [fault("store", "It replies, but cannot be used.", error.message)]
    return findings


def _check_memory(figures: Figures, settings: Settings) -> Finding:
    used = f"{figures.used_bytes / 2**20:,.0f} MB"
    if figures.refuses_asks:
        if figures.reserved_bytes >= 2**20:
            used += f" and keeps {figures.reserved_bytes / 2**20:,.0f} MB for the endings of pending questions"
        text = f"It uses {used}, over 80% of its maxmemory, so it refuses new questions."
        shorter = "Or lower ASKRELAY_RETENTION_DAYS or ASKRELAY_AUDIT_RETENTION_DAYS."
        return fault("store", text, f"{how_to_raise_the_limit(settings)} {shorter}")
    return ok("store", f"It replies, and uses {used}. Pending questions: {figures.pending:,}.")


def _check_settings(figures: Figures) -> Iterator[Finding]:
    for requirement, is_met in figures.requirements.items():
        if is_met is None:
            yield note("store", f"It does not report its {requirement.setting}.", f"To be safe: {requirement.remedy}")
        elif not is_met:
            yield fault("store", requirement.risk, requirement.remedy)


def _check_devices(person: str, devices: list[DeviceRecord], is_reached_elsewhere: bool) -> Iterator[Finding]:
    if not devices:
        yield note("devices", f"{person} has no browser signed in.", f"Run `askrelay pair {shlex.quote(person)}`.")
    for device in devices:
        name, push = f"{device.name} ({person})", device.last_push
        if push and push["result"] != "delivered":
            reply = f"the push service replied {push['status']}" if push.get("status") else "there was no reply"
            if reason := push["reason"]:
                reply = f"{reply} ({reason})" if push["status"] else reason.rstrip(".")
            text = f"The last push to {name}, at {push['at']}, failed: {reply}."
            yield fault("devices", text, _PUSH_FAULTS.get(push["result"], _AGAIN))
        elif not device.subscribed and is_reached_elsewhere:
            yield ok("devices", f"{name} gets no pushes, and {person} is alerted elsewhere.")
        elif not device.subscribed:
            yield note("devices", f"{name} gets no pushes.", "Turn notifications on in the app's settings there.")
        elif push:
            yield ok("devices", f"The last push to {name} was delivered at {push['at']}.")
        else:
            yield note("devices", f"{name} has had no push yet.", "Send a test from the app's settings.")
