"""OAuth's scripts when they run later than their request was checked or given up."""

from unittest.mock import patch

import pytest

from askrelay_core import errors


@pytest.fixture
async def device(tenants):
    devices = tenants.store.devices
    cookie = await devices.sign_in((await devices.pair("owner")).long_code, "phone", "", "")
    return await devices.authenticate(cookie)


async def consent(tenants, device):
    return await tenants.store.grants.consent(device, "{}", client="a", name="Host", site="localhost")


async def test_a_device_that_has_just_been_signed_out_leaves_no_grant(tenants, device):
    await tenants.store.devices.sign_out(device, device.id)
    with pytest.raises(errors.SignedOut):
        await consent(tenants, device)
    assert await tenants.store.tokens.all(device.person) == []


async def test_a_code_or_a_refresh_token_that_reaches_the_store_too_late_is_not_spent(tenants, device):
    grants, code = tenants.store.grants, await consent(tenants, device)
    for spend in (lambda new: grants.redeem(code, "id", "family", new), lambda new: grants.refresh("family", 1, new)):
        with patch("askrelay_core.store.grants.PATIENCE_SECONDS", -5), pytest.raises(errors.StoreAway):
            await spend("never delivered")
        assert (await spend(f"delivered {id(spend)}")).outcome == "ok"
