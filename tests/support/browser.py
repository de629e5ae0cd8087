"""A real browser on simcord's page, for the demo's test and for screenshots."""

import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
PHONE = 430
DESKTOP = 760


@asynccontextmanager
async def open_page(url, width=DESKTOP, height=1400):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        try:
            page = await browser.new_page(viewport={"width": width, "height": height})
            await page.goto(url)
            await page.wait_for_selector("#preview-app[aria-busy=false]")
            yield page
        finally:
            await browser.close()


async def screenshot(server, shown, path, *, viewer=None, width=PHONE, where=None):
    """Save a picture of one message, or of the form that an interaction opened."""
    async with server.env.preview(where or server.channel, viewers=[viewer or server.host]) as preview:
        await preview.show(shown)
        async with open_page(preview.url, width) as page:
            await page.wait_for_timeout(400)
            await page.locator(
                "#modal-root" if getattr(shown, "modal", None) else "#focused-content"
            ).screenshot(path=path)
