"""Debian's Firefox, headless, through Mozilla's Marionette driver, whose calls block."""

from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette
from twisted.internet.threads import deferToThread

from tests.support.browser import TIMEOUT_SECONDS
from tests.support.daemons import free_tcp_port, require_tool, scratch_folder

_PREFERENCES = {
    # No name resolves, so nothing can leave the machine.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "layout.frame_rate": 15,
}


async def open_firefox(test, url):
    folder = scratch_folder(test)
    driver = await deferToThread(
        Marionette,
        bin=require_tool("firefox-esr"),
        port=free_tcp_port(),
        headless=True,
        prefs=_PREFERENCES,
        workspace=str(folder),
        gecko_log=str(folder / "gecko.log"),
    )
    test.addCleanup(deferToThread, driver.cleanup)
    await deferToThread(driver.start_session)
    await deferToThread(driver.navigate, url)
    return Firefox(driver)


class Firefox:
    """One page. Each method returns a Deferred, and waits for the XPath that it is given."""

    def __init__(self, driver):
        self._driver = driver

    def find(self, path):
        return deferToThread(self._find, path)

    def click(self, path):
        return deferToThread(lambda: self._find(path).click())

    def type(self, path, text):
        return deferToThread(lambda: self._find(path).send_keys(text))

    def key(self, key, down):
        keys = self._driver.actions.sequence("key", "keyboard")
        return deferToThread((keys.key_down if down else keys.key_up)(key).perform)

    def evaluate(self, script):
        return deferToThread(self._driver.execute_script, script, sandbox=None)

    def hide(self):
        """Put a new tab in front."""
        return deferToThread(self._turn_to, hidden=True)

    def show(self):
        return deferToThread(self._turn_to, hidden=False)

    def _turn_to(self, hidden):
        driver = self._driver
        if hidden:
            driver.open("tab", focus=True)
        else:
            driver.switch_to_window(driver.current_window_handle)
        self._wait(lambda _: driver.execute_script("return document.hidden") == hidden, "the tab")

    def _wait(self, condition, subject):
        return Wait(self._driver, TIMEOUT_SECONDS, 0.03).until(condition, message=subject)

    def _find(self, path):
        return self._wait(lambda driver: driver.find_elements(By.XPATH, path), path)[0]
