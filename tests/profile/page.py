"""The HTML report, in Chromium. Usage: page.py RCPSIM [TEST...]"""
import functools
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

RCPSIM = os.path.abspath(sys.argv.pop(1))
ROM = os.environ.get("PACES_ROM")
# The page is a file, and the browser is to reach nothing else.
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
         "--host-resolver-rules=MAP * ~NOTFOUND"] + ["--no-sandbox"] * (os.geteuid() == 0)


def setUpModule():
    global browser, folder
    folder = Path(tempfile.mkdtemp())
    unittest.addModuleCleanup(shutil.rmtree, folder)
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.ignore_local_proxy_environment_variables()
    for flag in FLAGS + [f"--user-data-dir={folder / 'browser'}"]:
        options.add_argument(flag)
    browser = webdriver.Chrome(options=options, service=Service(shutil.which("chromedriver")))
    unittest.addModuleCleanup(browser.quit)


@functools.cache
def profile(*arguments):
    page = folder / f"{hash(arguments)}.html"
    run = subprocess.run([RCPSIM, "profile", "--json", "--html", page, *arguments], stdout=subprocess.PIPE, check=False)
    return page, json.loads(run.stdout)


def find(selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def texts(selector):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)", selector)


def press(section, text):
    browser.find_element(By.XPATH, f"//*[@id='{section}']//button[.='{text}']").click()


def settle():
    browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")


def pointer_at(node, x, y):
    """Actions that begin with the pointer at these shares of the node's width and height."""
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", node)
    return ActionChains(browser, duration=0).move_to_element_with_offset(
        node, (x - 0.5) * node.size["width"], (y - 0.5) * node.size["height"])


def pixels(selector, x, y, width=1, height=1):
    data = browser.execute_script(
        "const [selector, ...box] = arguments;"
        "return [...document.querySelector(selector).getContext('2d').getImageData(...box).data]",
        selector, x, y, width, height)
    return [tuple(data[at:at + 4]) for at in range(0, len(data), 4)]


def choose_theme(name):
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia",
                            {"features": [{"name": "prefers-color-scheme", "value": name}]})
    settle()


def shown_cycles():
    words = find("#timeline .range").text.replace(",", "").split()
    return int(words[1]), int(words[3])


class Page(unittest.TestCase):
    def open(self, *arguments, width=1280):
        page, report = profile(*arguments)
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False})
        browser.get("about:blank")
        browser.get(page.as_uri())
        choose_theme("light")
        return report

    def tearDown(self):
        self.assertEqual([entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"], [])

    def test_pointing_at_the_picture_names_what_drew_there(self):
        self.open("--sample", "tiles-slow")
        found = []
        for x in (0.02, 0.07):  # the first two tiles
            pointer_at(find(".picture canvas"), x, 0.03).perform()
            (item,) = texts(".picture li")
            self.assertRegex(item, "^ObjLoadTxRect at 0x")
            found.append(int(item.split()[2].rstrip(":"), 16))
        self.assertEqual(found[1] - found[0], 8)
        self.assertIn("overdraw 1", find("figcaption").text)

    def test_a_row_outlines_its_primitives(self):
        first = self.open("--sample", "tiles-slow")["profile"]["primitives"][0]
        x, y = 2 * first["x"], 2 * first["y"]
        places = [(x + 8, y), (x + 8, y + 8), ((x + 320) % 640, y + 8)]
        before = [pixels(".picture canvas", *place)[0] for place in places]
        pointer_at(find("#drawing tbody tr"), 0.5, 0.5).perform()
        edge, inside, outside = [pixels(".peek", *place)[0] for place in places]
        self.assertTrue(find(".peek").is_displayed())
        self.assertEqual(edge, (0, 255, 255, 255))
        self.assertEqual(inside, before[1])
        self.assertLess(sum(outside), sum(before[2]))

    def test_the_maps_hold_every_cycle_and_are_not_black(self):
        report = self.open("--sample", "sprites")
        total = browser.execute_script(
            "return heatMap('', (own) => own.cycles / own.pixels).values.reduce((a, b) => a + b)")
        self.assertAlmostEqual(total / sum(mode["cycles"] for mode in report["profile"]["modes"]), 1, delta=0.02)
        for name, unit in (("Cost", "cycles a pixel"), ("Overdraw", "writes to a pixel")):
            browser.find_element(By.XPATH, f"//button[.='{name}']").click()
            self.assertIn(unit, find(".picture .tools").text)
            self.assertGreater(max(red for red, *_ in pixels(".picture canvas", 0, 240, 640, 8)), 150)

    def test_each_primitive_lies_within_a_pixel_of_its_stated_bounds(self):
        self.open("--sample", "sprites")
        rows = browser.execute_script("return data.picture.primitives")
        self.assertTrue(any(row["name"].startswith("TRI") for row in rows))
        for row in rows:
            firsts = list(itertools.accumulate(row["stretches"][::2]))
            lasts = [first + abs(length) - 1 for first, length in zip(firsts, row["stretches"][1::2])]
            edges = [min(first % 320 for first in firsts), firsts[0] // 320,
                     max(last % 320 for last in lasts) + 1, lasts[-1] // 320 + 1]
            stated = [row["x"], row["y"], row["x"] + row["width"], row["y"] + row["height"]]
            if 0 < min(stated) and stated[2] < 320 and stated[3] < 240:  # not cut by the scissor
                self.assertLessEqual(max(abs(a - b) for a, b in zip(edges, stated)), 1, (edges, stated))

    def test_one_costly_pixel_leaves_the_scale_alone(self):
        self.open("--sample", "tiles-slow")
        scale = browser.execute_script(
            "data.picture.primitives.push({cycles: 1e5, stretches: [0, 1]});"
            "return heatMap('', (own) => (own.pixels ? 5 : own.cycles)).scale")
        self.assertEqual(scale.strip(), "5+")

    def test_the_timeline_says_when_either_chip_waits(self):
        report = self.open("--sample", "crowd", "--fifo-size", "0x800")
        self.assertIn("FIFO full", texts("#timeline .legend > span"))
        self.assertIn("RDP starved", texts("#timeline .legend > span"))
        self.assertIn(f"RDP starved{report['rdp']['starved_cycles']:,}", find(".figures").get_attribute("textContent"))

    def test_a_drag_shows_itself_and_zooms_in_as_far_as_one_command(self):
        report = self.open("--sample", "tiles-slow")
        canvas = find("#timeline canvas")
        between_lanes = ("#timeline canvas", canvas.size["width"] // 2 + 3, 50)
        pointer_at(canvas, 0.5, 0.3).click_and_hold().move_by_offset(6, 0).perform()
        self.assertGreater(pixels(*between_lanes)[0][3], 0)
        ActionChains(browser).release().perform()
        self.assertEqual(pixels(*between_lanes)[0][3], 0)
        first, last = shown_cycles()
        self.assertLess(last - first, report["cycles"] / 100)
        pointer_at(canvas, 0.5, 0.3).click().perform()
        self.assertEqual(shown_cycles(), (first, last))
        self.assertRegex(find(".readout").text, r"RDP [A-Z_]+ from ObjLoadTxRect, \d+ cycles")
        press("timeline", "Show all")
        self.assertEqual(shown_cycles(), (0, report["cycles"]))

    def test_commands_are_ranked_by_the_chip_that_sets_the_pace(self):
        for timing, title in (("console", "RDP cycles"), ("ideal", "RSP cycles")):
            self.open("--sample", "sprites", "--timing", timing)
            self.assertEqual(texts("#commands th[aria-sort]"), [title])

    def test_addresses_sort_by_value(self):
        self.open("--sample", "tiles-slow")
        press("drawing", "Costliest primitives")
        addresses = [int(text.split()[-1], 16) for text in texts("#drawing .scroll:first-of-type td:first-child")]
        self.assertGreater(len(addresses), 32)
        self.assertEqual(addresses, sorted(addresses))

    def test_the_stalls_table_has_every_stalled_cycle(self):
        causes = self.open("--sample", "sprites")["profile"]["by_cause"]
        self.assertEqual(sum(int(text.replace(",", "")) for text in texts("#stalls td:nth-child(2)")),
                         sum(causes[key] for key in ("vector_wait", "load_wait", "store_after_load", "branch_bubble")))

    def test_a_budget_says_in_words_whether_it_holds(self):
        self.open("--sample", "sprites", "--budget", "100", "--budget", "rsp=100%")
        over, within = texts(".budget")
        self.assertIn("Over budget", over)
        self.assertIn("Within budget", within)

    def test_back_returns_from_the_source(self):
        self.open("--sample", "sprites")
        link = find("#lines a")
        pointer_at(link, 0.5, 0.5).perform()
        before = browser.execute_script("return scrollY")
        link.click()
        self.assertIn(link.text, find(":target").text)
        self.assertGreater(browser.execute_script("return scrollY"), before)
        browser.back()
        settle()
        self.assertEqual(browser.execute_script("return scrollY"), before)

    def test_the_timeline_follows_the_theme(self):
        self.open("--sample", "sprites")
        for theme, is_bright in (("dark", True), ("light", False)):
            choose_theme(theme)
            red, *_ = max(pixels("#timeline canvas", 0, 10, 40, 26), key=lambda pixel: pixel[3])
            self.assertEqual(red > 128, is_bright)

    def test_names_stay_in_a_narrow_window(self):
        self.open("--sample", "sprites", width=420)
        name = find("#commands td")
        left = name.rect["x"]
        self.assertGreater(browser.execute_script(
            "arguments[0].scrollLeft = 1e4; return arguments[0].scrollLeft", find("#commands .scroll")), 100)
        self.assertEqual(name.rect["x"], left)
        self.assertLessEqual(browser.execute_script("return document.documentElement.scrollWidth"), 420)

    def test_findings_are_those_of_check(self):
        commands = folder / "hang.bin"  # a fill with image read on
        commands.write_bytes(bytes.fromhex("ff10003f00200000 ed00000000100100 ef30000000000040 f60fc03c00000000"))
        arguments = ["--load", f"0={commands}", "--rdp", "0:32"]
        self.open(*arguments)
        check = subprocess.run([RCPSIM, "check", "--json", *arguments], capture_output=True, check=False)
        names = [finding["check"] for finding in json.loads(check.stdout)["findings"]]
        self.assertTrue(names)
        self.assertCountEqual(texts("#findings td:first-child"), names)

    def test_advice_is_that_of_advise(self):
        self.open("--sample", "tiles-slow")
        advise = subprocess.run([RCPSIM, "advise", "--json", "--sample", "tiles-slow"], capture_output=True, check=True)
        savings = [f"{item['saves_cycles']:,}" for item in json.loads(advise.stdout)["advice"]]
        self.assertTrue(savings)
        self.assertEqual(texts("#advice td:nth-child(2)"), savings)
        self.assertRegex(find("#advice p").text, r"save \d")

    @unittest.skipUnless(ROM, "no compiler for ROMs")
    def test_a_rom_has_its_frames_and_the_worst_one_in_detail(self):
        report = self.open(ROM, "--frames", "12:15")
        worst = next(row for row in report["frames"] if row["number"] == report["frame_summary"]["worst"])
        self.assertCountEqual(texts("#frames td:last-child"), ["rsp", "rsp", "rdp", "rdp"])
        self.assertIn("The costliest picture", find("figcaption").text)
        browser.find_element(By.LINK_TEXT, str(worst["number"])).click()
        start = worst["start"] - report["frames"][0]["start"]
        self.assertEqual(shown_cycles(), (start, start + worst["cycles"]))
        pointer_at(find("#timeline canvas"), 0.3, 0.3).perform()
        self.assertIn("RDP FILL_RECTANGLE from FillRectangle", find(".readout").text)


unittest.main()
