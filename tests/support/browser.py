"""Headless Chromium on a page from disk."""

from selenium import webdriver
from selenium.webdriver.chrome.service import Service


def start_browser(width=1400, height=900):
    options = webdriver.ChromeOptions()
    # Chromium's own sandbox does not start as root, which is how containers run. No name resolves, so a
    # request that a page should not make is logged and goes nowhere.
    for argument in [
            "--headless=new", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--hide-scrollbars",
            "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"
    ]:
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    browser = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
    set_size(browser, width, height)
    return browser


def set_size(browser, width, height):
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": width,
        "height": height,
        "deviceScaleFactor": 1,
        "mobile": False
    })


def open_page(browser, path, scheme="light"):
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia",
                            {"features": [{
                                "name": "prefers-color-scheme",
                                "value": scheme
                            }]})
    browser.get(path.resolve().as_uri())
