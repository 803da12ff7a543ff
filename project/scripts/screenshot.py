"""Take the picture of the workbench that the docs show. It needs Playwright and Chromium."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

from spacy_parserker.running import run_function

TEXT = """\
The ferry that we had meant to take left an hour before dawn.
She saw the man with the telescope from the deck.
Nobody on the island remembers who built the lighthouse.
The keeper showed the visitors from the mainland photographs of the storm.
Visiting relatives can be tiring.
When the fog lifted, the pilots guided the old boats into the harbour.
We found the maps in a drawer that nobody had opened for years.
Fishing nets and lobster pots lay drying along the wall.
They asked the captain to wait until the tide turned.
What did the children find on the beach?
The more it rained, the less we minded.
A storm is coming.
"""
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def main(output: Path = Path("docs/workbench.png")) -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        (file := Path(folder, "island.txt")).write_text(TEXT, "utf-8")
        command = [sys.executable, "-m", "spacy_parserker", "serve", str(file), "--lines"]
        command += "--no-browser", "--port", "0"
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                address = server.stdout.readline().split()[-1]
                browser = playwright.chromium.launch(
                    executable_path=shutil.which("chromium"), args=OFFLINE
                )
                page = browser.new_page(viewport={"width": 1366, "height": 660})
                page.goto(address)
                expect(page.locator("#rows .doubt")).to_have_count(12, timeout=600_000)
                for words, key in ("A storm", "c"), ("They asked", "c"), ("The keeper", "x"):
                    page.locator("#rows li", has_text=words).click()
                    page.keyboard.press(key)
                    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
                page.keyboard.press("o")
                expect(page.locator("#counts")).to_have_text("2 of 12 checked")
                page.mouse.move(0, 0)
                page.screenshot(path=output)
            finally:
                server.terminate()


if __name__ == "__main__":
    run_function(main)
