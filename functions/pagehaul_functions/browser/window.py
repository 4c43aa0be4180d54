"""A render's window: opening it, deciding whether it is drawn, and taking its picture."""

from base64 import b64decode

from pagehaul.fetch.rendering import MAX_SCREENSHOT_HEIGHT, Screenshot
from pagehaul_functions.browser.devtools import Json, Session
from pagehaul_functions.browser.frame import Frame

WIDTH, HEIGHT = 1366, 768

# Unlike about:blank, this readies the page for our commands without the cost of a navigation.
_NO_DOCUMENT = "javascript:"
_METRICS = {"screenWidth": 1920, "screenHeight": 1080, "deviceScaleFactor": 1, "mobile": False}
# Chromium then draws this one pixel, far off the page. The page cannot tell: it keeps its size and its animation
# frames, which lazy content needs.
_UNDRAWN = {"viewport": {"x": -100_000, "y": -100_000, "width": 1, "height": 1, "scale": 1}}


async def open_page(browser: Session, context: Json, *, drawn: bool) -> Frame:
    size = {"width": WIDTH, "height": HEIGHT}
    target = await browser.send("Target.createTarget", {"url": _NO_DOCUMENT, "newWindow": True, **size, **context})
    session = await browser.attach(target["targetId"])
    session.send("Emulation.setDeviceMetricsOverride", size | _METRICS | ({} if drawn else _UNDRAWN))
    session.send("Emulation.setFocusEmulationEnabled", {"enabled": True})
    return Frame(session, target["targetId"])


async def take_picture(page: Frame, screenshot: Screenshot) -> bytes:
    options: Json = {"format": screenshot.format, **({"quality": 80} if screenshot.format == "jpeg" else {})}
    if screenshot.full_page:
        height = (await page.session.send("Page.getLayoutMetrics"))["cssContentSize"]["height"]
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": max(HEIGHT, min(height, MAX_SCREENSHOT_HEIGHT)), "scale": 1}
        options |= {"clip": clip, "captureBeyondViewport": True}
    return b64decode((await page.session.send("Page.captureScreenshot", options))["data"])
