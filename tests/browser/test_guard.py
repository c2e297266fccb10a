"""A guard's card on a phone."""

from playwright.async_api import expect

from browser.driver import button, card
from harness.guard import GuardHost


async def test_the_card_names_the_agent_and_the_server_and_allows_for_the_session(phone, server, tmp_path):
    (shop := tmp_path / "shop").mkdir()
    async with GuardHost(server, name="codex-mcp-client", cwd=shop) as host:
        call = host.start("write", path="notes/today.md", content="Buy milk")
        await expect(card(phone).get_by_text("shop · plain")).to_be_in_viewport()
        await expect(card(phone)).to_contain_text("Host: codex-mcp-client")

        await button(phone, "For this session…").tap()
        await expect(phone.get_by_role("dialog")).to_contain_text("plain: write(*)")
        await button(phone, "Allow for this session").tap()

        assert "ran" in await call.outcome()
        assert await host.outcome("write", path="other") == {"ran": {"path": "other"}}
