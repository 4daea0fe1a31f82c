"""Each kind of report page in Chromium: clicked and scrubbed, with no error and no request."""

import io
import json
import shutil

import numpy as np
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.wait import WebDriverWait

from cli.test_traces import BLUE, moving
from support.browser import open_page, set_size, start_browser
from support.command import DATA, ROOT, CommandTest
from support.page import page_data
from support.trace import LIGHTING, ONE, Trace

CAPTURES = DATA / "captures"
SCENE = CAPTURES / "scene.json"


class BrowserTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def show(self, *args, option="--report", scheme="light", **options):
        self.blitref(*args, option, "page.html", **options)
        self.browser.get("about:blank")
        self.browser.get_log("performance")
        open_page(self.browser, self.dir / "page.html", scheme)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])
        events = [json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")]
        urls = [
            event["params"]["request"]["url"] for event in events
            if event["method"] == "Network.requestWillBeSent"
        ]
        self.assertEqual([url for url in urls if not url.startswith("data:")],
                         [(self.dir / "page.html").resolve().as_uri()])

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter(node => !node.hidden).map(node => node.textContent)", selector)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def wait_until(self, condition):
        WebDriverWait(self.browser, 60, poll_frequency=0.02).until(lambda _: condition())

    def wait_for_labels(self, *labels):
        self.wait_until(lambda: self.texts(".label") == list(labels))

    def stage(self):
        with Image.open(io.BytesIO(self.find(".stage").screenshot_as_png)) as picture:
            return np.array(picture.convert("RGB")).astype(int)

    def test_every_view_of_a_still(self):
        self.show("verify", SCENE, CAPTURES / "capture-03.png", "-t", 30, code=1)
        self.assertEqual(self.texts(".hero .verdict"), ["Differs"])
        self.assertIn("logo_glow", self.find("h1").text)
        self.wait_for_labels("Reference", "Capture")
        self.find(".tabs button:nth-child(2)").click()
        before = self.stage()
        ActionChains(self.browser).drag_and_drop_by_offset(self.find(".handle"), -200, 0).perform()
        self.assertLess(int(self.find(".handle").get_attribute("aria-valuenow")), 40)
        self.assertTrue((before != self.stage()).any())
        self.press("3")
        for label in ["Reference", "Capture", "Reference"]:
            self.wait_for_labels(label)
        self.press("4")
        self.wait_for_labels("Heat map")
        self.press("5")
        self.wait_for_labels("Reference with this mistake put in: blend", "Capture")

    def test_a_cause_outlines_its_element(self):
        self.show("verify", SCENE, CAPTURES / "capture-03.png", "-t", 30, code=1)
        self.wait_for_labels("Reference", "Capture")
        self.press("4")
        outlined = self.stage()
        self.find("[aria-label=Causes] .item").click()
        self.wait_until(lambda: (outlined != self.stage()).any())
        rows, columns = np.nonzero((outlined != self.stage()).any(axis=2))
        np.testing.assert_allclose([np.ptp(columns), np.ptp(rows)], [400, 110], atol=10)

    def test_the_pixel_under_the_pointer_and_a_sharp_zoom(self):
        self.show("verify", SCENE, CAPTURES / "capture-03.png", "-t", 30, code=1)
        self.wait_for_labels("Reference", "Capture")
        self.blitref("render", SCENE, "-t", 30, "-o", "reference.png")
        pictures = [self.read_picture("reference.png"), self.read_picture(CAPTURES / "capture-03.png")]
        ActionChains(self.browser).move_to_element_with_offset(self.find(".stage"), -250,
                                                               -30).click().perform()
        for _ in range(2):
            place, *values, allowance = self.texts(".readout .mono")
            x, y = map(int, place.split(","))
            self.assertEqual([list(map(int, text.split())) for text in values],
                             [list(p[y, x]) for p in pictures])
            self.assertRegex(allowance, r"−\d/\+\d")
            self.press(Keys.ARROW_RIGHT)
            self.assertEqual(self.texts(".readout .mono")[0].strip(), f"{x + 1}, {y}")
        self.press("+" * 5)
        self.assertEqual(self.texts(".zoom"), ["3200%"])
        shown = {tuple(pixel) for pixel in self.stage()[60:140, 20:200].reshape(-1, 3)}
        self.assertLessEqual(shown, {tuple(pixel) for pixel in pictures[0].reshape(-1, 3)})
        self.assertLessEqual(len(shown), 7 * 4)

    def test_light_dark_and_narrow(self):
        self.show("verify", SCENE, CAPTURES / "capture-00.png", "-t", 10, scheme="dark")
        self.assertTrue(self.find("[aria-label='Blind spots'] .item").is_displayed())
        for background in ["rgba(13, 15, 21, 1)", "rgba(244, 245, 248, 1)"]:
            self.assertEqual(self.find("body").value_of_css_property("background-color"), background)
            self.press("t")
        set_size(self.browser, 400, 800)
        self.addCleanup(set_size, self.browser, 1400, 900)
        self.assertLessEqual(self.browser.execute_script("return document.documentElement.scrollWidth"), 400)

    def test_the_player_scrubs_and_plays(self):
        self.show("render", SCENE, "--frames", "0:20", option="-o")
        self.wait_for_labels("Reference · frame 10")
        before = self.stage()
        self.find("input[type=range]").send_keys(Keys.HOME)
        self.wait_for_labels("Reference · frame 0")
        self.assertTrue((before != self.stage()).any())
        self.press(".", ".", ",")
        self.wait_for_labels("Reference · frame 1")
        self.press(" ")
        self.wait_for_labels("Reference · frame 20")
        self.find("[aria-label=Elements] li:nth-child(4) button").click()
        self.assertIn("logo_glow alpha", self.texts(".chart h2"))

    def test_a_preview_says_so_and_gives_no_values(self):
        self.show("render", ROOT / "examples/title/scene.json", option="-o")
        self.wait_for_labels("Reference · frame 120")
        ActionChains(self.browser).move_to_element(self.find(".stage")).perform()
        self.assertEqual(len(self.texts(".readout .mono")), 2)
        self.press(".")
        self.wait_for_labels("Reference · frame 121 · preview")
        self.assertEqual(len(page_data(self.dir / "page.html")["timeline"]["kept"]), 240)
        self.assertEqual(self.texts(".readout .mono"), [])

    def test_a_recording_of_ten_minutes(self):
        keys = [{
            "t": t,
            "x": 8 + t // 60 % 47,
            "y": 8,
            "alpha": 255 if t // 60 % 2 else 40
        } for t in range(0, 9001, 60)]
        for name, more in [("scene.json", []),
                           ("port.json", [{
                               "t": 5000,
                               "alpha": 255
                           }, {
                               "t": 5030
                           }, {
                               "t": 5030,
                               "alpha": 0
                           }, {
                               "t": 5060
                           }, {
                               "t": 5060,
                               "alpha": 255
                           }])]:
            self.write_scene(
                name, size=[96, 54], rate=15, length=9000, background="#204060", elements=[{
                    "name": "dot",
                    "fill": [16, 16],
                    "keys": keys
                }, {
                    "name":
                    "bar",
                    "fill": [96, 8],
                    "keys": [{
                        "t": 0,
                        "y": 46
                    }, *more]
                }])
        self.blitref("render", "port.json", "-o", "port.mkv")
        self.show("verify", "scene.json", "port.mkv", code=1)
        self.assertLess((self.dir / "page.html").stat().st_size, 20e6)
        self.assertIn("of the 9000 frames", self.find("[aria-label=Timeline] .aside").text)
        self.assertRegex(self.find("output").text, "Frame 5,0[345]")
        ActionChains(self.browser).move_to_element_with_offset(self.find(".plot"), -300, 0).click().perform()
        self.wait_until(lambda: self.find("output").text.startswith("Frame 1,"))
        self.find("[aria-label='Show less time']").click()
        self.find(".chips button").click()
        self.assertRegex(self.find("output").text, "Frame 5,0[345]")

    def test_a_suite_sorts_and_opens_by_keyboard(self):
        cases = [{
            "name": name,
            "scene": str(SCENE),
            "capture": str(CAPTURES / f"capture-{number}.png"),
            "t": 30
        } for name, number in [("b right", "01"), ("a faint", "05"), ("c swapped", "19")]]
        (self.dir / "suite.json").write_text(json.dumps(cases))
        self.show("suite", "suite.json", code=1)
        self.assertEqual(self.texts("td:first-child button"), ["c swapped", "a faint", "b right"])
        self.assertEqual(self.find("td img").get_property("naturalWidth"), 128)
        self.press(Keys.TAB, Keys.TAB, Keys.ENTER)
        self.assertEqual(self.texts("td:first-child button"), ["a faint", "b right", "c swapped"])
        self.press(Keys.TAB * 5, Keys.ENTER)
        self.assertIn("flare_right", self.find("h1").text)
        self.wait_for_labels("Reference", "Capture")
        self.press(Keys.ESCAPE)
        self.assertEqual(self.browser.switch_to.active_element.text, "a faint")

    def test_fit(self):
        self.show("fit", "-", "--keys", "0:0,15:255",
                  stdin=b"0 17 34 68 85 102 119 136 153 170 204 221 238 255")
        self.assertIn("14 of 14", self.find("h1").text)
        self.wait_until(lambda: self.texts(".plot .dots"))
        self.assertEqual(self.find(".plot .dots").get_attribute("d").count("M"), 14)
        self.assertEqual(self.find(".plot .drop").get_attribute("d").count("M"), 2)

    def test_motion(self):
        self.show("motion", SCENE, "--frames", "0:5")
        self.press("]")
        self.wait_for_labels("Reference · frame 4")

    def test_names_stay_text(self):
        name = '</script><img src=x onerror="alert(1)"><b>&amp;'
        self.write_scene("right.json", elements=[{"name": name, "fill": [8, 8]}])
        self.blitref("render", self.write_scene("empty.json"), "-o", "empty.png")
        shutil.move(self.dir / "empty.png", self.dir / "<img src=y>.png")
        self.show("verify", "right.json", "<img src=y>.png", "-t", 0, code=1)
        self.assertEqual(self.texts("[aria-label=Elements] code"), [name])
        self.assertIn("<img src=y>.png", self.texts("#subjects .mono"))
        self.assertEqual(self.texts("img, b"), [])

    def resize(self, width, height):
        set_size(self.browser, width, height)
        self.addCleanup(set_size, self.browser, 1400, 900)

    def reload(self):
        self.browser.get_log("performance")
        self.browser.refresh()

    def in_window(self, selector):
        return self.browser.execute_script(
            "const box = document.querySelector(arguments[0]).getBoundingClientRect();"
            "return box.top >= -1 && box.bottom <= innerHeight + 1", selector)

    def write_suite(self):
        cases = [{"name": f"a case with a long name, {number}", "scene": str(SCENE), "t": 30,
                  "capture": str(CAPTURES / f"capture-{number}.png")} for number in ("01", "05", "19")]
        (self.dir / "suite.json").write_text(json.dumps(cases))
        return "suite.json"

    def test_a_case_and_the_order_have_an_address(self):
        self.show("suite", self.write_suite(), code=1)
        self.find("th button").click()
        order = self.texts("td:first-child button")
        self.find("tbody tr:nth-child(2) button").click()
        headline = self.find("h1").text
        self.reload()
        self.assertEqual(self.find("h1").text, headline)
        self.browser.back()
        self.wait_until(lambda: self.texts("td:first-child button") == order)

    def test_a_frame_has_an_address_and_space_plays_after_a_click(self):
        self.show("render", SCENE, "--frames", "0:20", option="-o")
        self.press(".")
        self.reload()
        self.wait_for_labels("Reference · frame 11")
        self.find("[aria-label=Elements] button").click()
        self.press(" ")
        self.wait_for_labels("Reference · frame 20")

    def test_what_is_chosen_is_in_a_small_window_and_the_wheel_scrolls(self):
        self.resize(1280, 720)
        self.show("render", SCENE, "--frames", "0:20", option="-o")
        self.find("[aria-label=Elements] li:nth-child(4) button").click()
        self.wait_until(lambda: self.in_window(".stage") and self.in_window(".chart"))
        self.assertIn("logo_glow", self.find(".chart h2").text)
        self.show("verify", SCENE, CAPTURES / "capture-00.png", "-t", 10)
        self.find(".stage").click()
        origin = ScrollOrigin(self.find(".stage"), 0, 0)
        ActionChains(self.browser).scroll_from_origin(origin, 0, 60).perform()
        self.wait_until(lambda: self.browser.execute_script("return scrollY") > 0)
        self.find("[aria-label=Elements] li:last-child button").click()
        self.wait_until(lambda: self.in_window(".stage"))

    def test_nothing_is_cut_off_on_a_phone(self):
        cut_off = """return [...document.querySelectorAll("body *:not(svg *, pre)")].filter(node =>
            node.getBoundingClientRect().right > innerWidth ||
            (node.clientWidth && node.scrollWidth > node.clientWidth + 1))
            .map(node => node.outerHTML.slice(0, 80))"""
        self.resize(390, 800)
        self.show("suite", self.write_suite(), code=1)
        self.assertEqual(self.browser.execute_script(cut_off), [])
        self.find("tbody button").click()
        self.wait_for_labels("Reference", "Capture")
        self.press("5")
        self.assertEqual(self.browser.execute_script(cut_off), [])
        self.show("render", self.write_scene(length=300), option="-o")
        self.wait_for_labels("Reference · frame 0")
        self.assertEqual(self.browser.execute_script(cut_off), [])

    def test_marks_that_would_touch_are_counted(self):
        samples = " ".join(str(t) for t in range(2000) if t % 10 != 5)
        self.show("fit", "-", "--keys", "0:0,2000:2000", stdin=samples.encode())
        self.wait_until(lambda: self.texts(".plot .events"))
        marks, counts = self.find(".plot .drop").get_attribute("d").count("M"), self.texts(".plot .events")
        self.assertLess(marks, 80)
        self.assertEqual(sum(map(int, counts)) + marks - len(counts), 200)

    def test_a_resized_capture_gives_the_values_of_its_file(self):
        Image.new("RGB", (96, 96), (10, 200, 30)).save(self.dir / "shot.png")
        self.write_scene(size=[64, 64], background="#204060")
        self.show("verify", "scene.json", "shot.png", "--resize", "-t", 0, code=1)
        self.wait_for_labels("Reference", "Capture")
        self.find(".stage").send_keys(Keys.ARROW_RIGHT)
        self.assertEqual(self.texts(".readout .mono")[2].split(), ["10", "200", "30"])

    def test_a_difference_in_alpha_alone_is_shown(self):
        for name, alpha in ("a.png", 255), ("b.png", 90):
            self.write_picture(name, np.full((8, 8, 4), (1, 2, 3, alpha)))
        self.show("diff", "a.png", "b.png", "--alpha", code=1)
        self.wait_for_labels("Reference's alpha", "Capture's alpha")
        self.find(".stage").send_keys(Keys.ARROW_RIGHT)
        self.assertEqual(self.texts(".readout .mono")[2].split(), ["1", "2", "3", "90"])

    def test_a_page_without_pictures_does_not_say_that_nothing_is_drawn(self):
        keys = [{"t": 0}, {"t": 8, "x": 6}]
        self.write_scene(length=9, elements=[{"name": "a", "fill": [2, 2], "keys": keys}])
        frames = self.blitref("render", "scene.json", "-o", "-", binary=True).stdout
        self.show("verify", "scene.json", "-", stdin=frames)
        self.assertEqual(self.find("[aria-label=Elements] .item").text, "a")

    def test_the_page_shows_the_words_of_the_result(self):
        dots = np.zeros((100, 160, 3))
        self.write_picture("a.png", dots)
        dots[::20, ::20] = 255
        self.write_picture("b.png", dots)
        self.show("diff", "a.png", "b.png", code=1)
        result = self.json("diff", "a.png", "b.png", code=1)
        self.assertEqual(self.texts("h1"), [result["summary"]])
        self.assertEqual(self.texts(".notes dd"),
                         [note["text"].replace("`",
                                               "") for note in result["notes"] if note["label"] != "regions"])
        self.assertEqual(self.texts("[aria-label=Regions] .count"), ["40"])

    def test_a_case_is_badged_as_its_row_and_a_path_keeps_its_case(self):
        self.write_picture("a.png", np.zeros((8, 8, 3)))
        (self.dir / "bad.png").write_text("no picture")
        same = {"reference": "a.png", "capture": "a.png"}
        (self.dir / "suite.json").write_text(json.dumps([{**same, "capture": "bad.png"},
                                                         {**same, "expect": "differs",
                                                          "reason": "a known fault"}]))
        self.show("suite", "suite.json", code=1)
        self.find("tbody button").click()
        self.assertEqual((self.texts(".hero .verdict"), self.find("h1").text[:7]), (["Error"], "bad.png"))
        self.press(Keys.ESCAPE)
        self.wait_until(lambda: self.texts("tbody button"))
        self.find("tbody tr:nth-child(2) button").click()
        self.assertEqual(self.texts(".hero .verdict"), ["Unexpected pass"])
        self.assertIn("something else: a known fault", self.texts(".notes dd"))

    def test_a_convention_comes_with_its_accept_line(self):
        sprites = {"a": {"file": self.write_picture("a.png",
                                                    np.random.default_rng(1).integers(0, 255, (12, 12, 3)))}}
        for name, x in ("scene.json", [4.4, 20.7]), ("port.json", [4, 20]):
            self.write_scene(name, size=[40, 24], sprites=sprites, elements=[
                {"name": f"a{i}", "sprite": "a", "keys": [{"t": 0, "x": x[i], "y": 4}]} for i in (0, 1)])
        self.blitref("render", "port.json", "-t", 0, "-o", "shot.png")
        self.show("verify", "scene.json", "shot.png", "-t", 0, code=1)
        self.assertIn("whole-pixels (a convention)", self.texts("[aria-label=Causes] .tag"))
        [option] = self.texts("[data-label=accept] code")
        self.show("verify", "scene.json", "shot.png", "-t", 0, *option.split())
        self.assertEqual(self.texts(".hero .verdict, [data-label=accepted] dd"), ["Match", "whole-pixels"])

    def test_a_trace_lists_each_frames_draws_and_hatches_what_is_unknown(self):
        trace, calls = Trace(64, 64), []
        for lit in False, True:
            trace.clear(*BLUE)
            calls.append([trace.quad(40, 40, 8, 8)])
            if lit:
                trace.glEnable(LIGHTING)
                calls[-1].append(trace.quad(0, 0, 32, 32))
            trace.swap()
        self.show("render", trace.save(self.dir / "game.trace"), option="-o", code=3)
        for frame, key in enumerate(",."):
            self.press(key)
            self.wait_for_labels(f"Reference · frame {frame}")
            draws = self.texts("[aria-label=Draws] .end")
            self.assertEqual([int(draw.split()[1]) for draw in draws], calls[frame])
            self.assertEqual(["unknown" in draw for draw in draws], [False, True][:frame + 1])
            self.assertEqual((self.stage() == (245, 158, 11)).all(axis=2).sum() > 100, frame == 1)
            self.assertEqual(len(self.texts(".readout .unknown")), frame)

    def test_two_traces_draw_by_draw(self):
        traces = moving(6).save(self.dir / "a.trace"), moving(6, blend=ONE).save(self.dir / "b.trace")
        [cause, *_] = self.json("diff", *traces, code=1)["causes"]
        self.show("diff", *traces, code=1)
        frame = page_data(self.dir / "page.html")["cause_frames"][0]
        self.wait_for_labels(f"Reference · frame {cause['ticks'][0]}", f"Capture · frame {frame}")
        self.assertEqual(self.find("h1").text, cause["sentence"].replace("`", ""))
        self.assertRegex(self.texts("[aria-label=Draws] .item")[0], rf"call {cause['call']} ")
        self.press("4")
        self.wait_for_labels(f"Heat map · frame {frame}")
        outlined = self.stage()
        self.find("[aria-label=Causes] .item").click()
        self.wait_until(lambda: (outlined != self.stage()).any())
