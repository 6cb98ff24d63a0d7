"""The pictures are true. They are read from what is painted, and not from the page's own ideas."""

import io
import itertools
import json
import math

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from visiting import DESK, PHONE, address, expect_heading, only_chromium, rows, saved

import w2v_cli

WATCH = """() => {
    const pens = CanvasRenderingContext2D.prototype;
    const watch = (name, note) => {
        const real = pens[name];
        pens[name] = function (...given) { note(this, ...given); return real.apply(this, given) };
    };
    watch("setTransform", () => { window.seen = {tags: [], dots: [], lines: [], texts: []} });
    watch("roundRect", (pen, x, y, w, h) => seen.tags.push({box: [x, y, x + w, y + h], text: []}));
    watch("fillText", (pen, text, x, y) => {
        seen.texts.push([text, x]);
        const tag = seen.tags.at(-1), [left, top, right, bottom] = tag?.box ?? [];
        if (x > left && x < right && y > top && y < bottom) tag.text.push(text);
    });
    watch("arc", (pen, x, y, r) => r <= 4 && seen.dots.push([x, y, r, pen.fillStyle]));
    watch("moveTo", (pen, x, y) => seen.lines.push([x, y]));
    watch("lineTo", (pen, x, y) => seen.lines.at(-1).push(x, y));
}"""
SHOW = """async (addresses) => {
    const map = document.querySelector("canvas"), views = [];
    const hovered = (x, y) => {
        const event = new PointerEvent("pointermove");
        Object.defineProperties(event, {offsetX: {value: x}, offsetY: {value: y}});
        map.dispatchEvent(event);
        return map.title.split(", ")[0];
    };
    for (const address of addresses) {
        history.replaceState(null, "", address);
        dispatchEvent(new Event("hashchange"));
        for (const tag of seen.tags) {
            tag.hovered = hovered((tag.box[0] + tag.box[2]) / 2, (tag.box[1] + tag.box[3]) / 2);
        }
        const dots = seen.dots.map((dot) => [...dot, dot[2] > 3 && hovered(dot[0], dot[1])]);
        const listed = [...document.querySelectorAll("tbody tr")].map(
            (row) => [...row.cells].map((cell) => cell.textContent));
        views.push({...seen, dots, listed, size: [map.clientWidth, map.clientHeight]});
    }
    return JSON.stringify(views);
}"""


def views(page, addresses):
    page.evaluate(WATCH)
    return json.loads(page.evaluate(SHOW, addresses))


def holds(box, x, y):
    return box[0] - 0.01 <= x <= box[2] + 0.01 and box[1] - 0.01 <= y <= box[3] + 0.01


def tied_dots(view):
    """Each tag's word, and its dot. A tag holds just one dot, or else has just one line to one."""
    dots, (width, height), tied = [dot for dot in view["dots"] if dot[4]], view["size"], {}
    for tag in view["tags"]:
        box, word = tag["box"], tag["hovered"]
        assert holds([0, 0, width, height], *box[:2]) and holds([0, 0, width, height], *box[2:])
        own = [dot for dot in dots if holds(box, *dot[:2])]
        starts = [line[:2] for line in view["lines"] if holds(box, *line[2:])]
        own = own or [dot for dot in dots if dot[:2] in starts]
        assert [dot[4] for dot in own] == [word]
        assert word.startswith(tag["text"][0].partition("…")[0])
        tied[word] = own[0]
    for one, other in itertools.combinations((tag["box"] for tag in view["tags"]), 2):
        assert one[2] <= other[0] or other[2] <= one[0] or one[3] <= other[1] or other[3] <= one[1]
    return tied


@pytest.fixture(scope="module")
def words():
    """2,000 words of many lengths, in 40 groups of which some are tight."""
    random = np.random.default_rng(0)
    groups = random.integers(40, size=2000)
    noise = random.normal(size=(2000, 20)) * (0.05 + groups[:, None] / 30)
    names = [f"{'w' * random.integers(1, 9)}{number}" for number in range(2000)]
    return w2v_cli.from_arrays(names, random.normal(size=(40, 20))[groups] + noise)


@pytest.fixture(scope="module")
def path(words, tmp_path_factory):
    return w2v_cli.explore(words, tmp_path_factory.mktemp("page") / "words.html")


@pytest.mark.parametrize("screen", [DESK, PHONE], ids=["desk", "phone"])
def test_every_neighbour_is_named_and_stands_where_its_score_says(visit, path, words, screen):
    asked = words.words[::20]
    shown = views(visit(path, viewport=screen), [address(word=word) for word in asked])
    for word, view in zip(asked, shown, strict=True):
        dots, nearest = tied_dots(view), words.similar(word)
        assert set(dots) == {word, *(each.word for each in nearest)}
        assert [row[0] for row in view["listed"]] == [each.word for each in nearest]
        distances = [math.dist(dots[word][:2], dots[each.word][:2]) for each in nearest]
        assert np.corrcoef(distances, [each.score for each in nearest])[0, 1] < -0.999


@pytest.mark.parametrize("screen", [DESK, PHONE], ids=["desk", "phone"])
def test_so_are_those_on_the_map_and_in_an_analogy(visit, path, words, screen):
    a, b, c = (words.words[start::160] for start in (0, 7, 50))
    asked = [address(word=word, map="") for word in a]
    asked += [address(a=a, b=b, c=c) for a, b, c in zip(a, b, c, strict=True)]
    for view in views(visit(path, viewport=screen), asked):
        assert {row[0] for row in view["listed"]} < set(tied_dots(view))


def test_each_label_of_the_map_holds_its_own_dot_at_any_zoom(visit, path):
    for view in views(visit(path), [address(clusters="", at=f"0.1_0_{z}") for z in (1, 2, 5, 9)]):
        assert len(tied_dots(view)) > 5


@pytest.mark.parametrize("screen", [DESK, PHONE], ids=["desk", "phone"])
def test_long_names_all_find_room(visit, words, tmp_path, screen):
    table = "".join(f"{word},NO. {word.upper()} HANGING HEART LANTERN\n" for word in words.words)
    (tmp_path / "names.csv").write_text(table)
    named = w2v_cli.explore(words, tmp_path / "a.html", names=tmp_path / "names.csv", frequent=300)
    asked = [address(word=word) for word in words.words[:300:10]]
    assert {len(tied_dots(view)) for view in views(visit(named, viewport=screen), asked)} == {11}


def test_a_click_on_a_dot_or_its_label_opens_that_word(visit, path, words):
    page, start = visit(path), address(word=words.words[3])
    (view,) = views(page, [start])
    frame, tag = page.locator("canvas").bounding_box(), view["tags"][4]
    word, (x, y, *_) = list(tied_dots(view).items())[7]
    for wanted, left, top in (
        (word, x, y),
        (tag["text"][0], tag["box"][2] - 12, tag["box"][1] + 9),
    ):
        page.mouse.click(frame["x"] + left, frame["y"] + top)
        expect_heading(page, f"“{wanted}”")
        page.get_by_role("button", name="Back").click()
        expect_heading(page, f"“{words.words[3]}”")
    page.mouse.dblclick(frame["x"] + x, frame["y"] + y)
    page.wait_for_function("() => location.hash.endsWith('_2.00')")
    page.wait_for_timeout(200)
    expect_heading(page, f"“{words.words[3]}”")


@pytest.mark.parametrize("screen", [DESK, PHONE], ids=["desk", "phone"])
def test_an_axis_has_a_scale_and_only_the_words_asked_for(visit, path, words, screen):
    low, high, *placed = words.words[100:114]
    asked = [address(from_=low, to=high, place=",".join(placed)), address(from_=low, to=high)]
    view, bare = views(visit(path, viewport=screen), asked)
    dots, texts = tied_dots(view), dict(view["texts"])
    assert set(dots) == {low, high, *placed} and set(tied_dots(bare)) == {low, high}
    assert {f"← {low}", f"{high} →"} < set(texts)
    step = min(text for text in texts if text.startswith("0."))
    for word, position in view["listed"]:
        read = (dots[word][0] - texts["0"]) / (texts[step] - texts["0"]) * float(step)
        assert read == pytest.approx(float(position), abs=6e-4)
    written = [texts[word] for word, _ in view["listed"]]
    assert written == sorted(written)


@pytest.mark.parametrize("screen", [DESK, PHONE], ids=["desk", "phone"])
def test_a_long_axis_grows_and_scrolls_so_that_each_word_keeps_its_row(visit, path, words, screen):
    page, (low, high, *placed) = visit(path, viewport=screen), words.words[:200]
    asked = [address(from_=low, to=high, place=",".join(placed[:n])) for n in (25, 80, 198)]
    for view, count in zip(views(page, asked), (27, 82, 150), strict=True):
        dots = tied_dots(view)
        assert set(dots) == set(words.words[:count])
        assert all(holds(tag["box"], *dots[tag["hovered"]][:2]) for tag in view["tags"])
    expect(page.locator("#caption")).to_contain_text("Only the first 150")
    page.locator("#frame").hover(position={"x": 5, "y": 100})
    top = page.locator("canvas").bounding_box()["y"]
    page.mouse.wheel(0, 300)
    page.wait_for_function("top => map.getBoundingClientRect().y < top - 100", arg=top)


def test_a_chosen_cluster_lights_up_and_lists_its_words(visit, path, words):
    page = visit(path)
    expect(page.locator("#caption")).to_contain_text("one colour is a cluster")
    page.get_by_role("link", name="Clusters").click()
    page.locator("tbody a").nth(2).click()
    expect_heading(page, "The cluster of")
    members = [row.word for row in w2v_cli.clusters(words, words.words, top=None) if row[1] == 3]
    assert sorted(row[0] for row in rows(page)) == sorted(members)
    (view,) = views(page, [address(clusters=3, at="0_0_1")])
    assert set(tied_dots(view)) <= set(members)
    assert sum(dot[2] < 3 for dot in view["dots"]) == len(members)  # the others are small squares


def test_every_picture_says_which_period_it_shows(visit, model, tmp_path):
    page = visit(w2v_cli.explore({"early": model, "late": model}, tmp_path / "a.html"))
    asked = ["#word=king&period=early", "#word=", "#word=king", "#a=", "#from=man&to=woman"]
    shown = views(page, [*asked, "#clusters=2", "#changes="])
    assert [view["texts"][-1][0] for view in shown] == ["early"] + ["late"] * 6


def test_a_click_in_a_period_s_picture_stays_in_that_period(visit, model, tmp_path):
    page = visit(w2v_cli.explore({"early": model, "late": model}, tmp_path / "a.html"))
    (view,) = views(page, ["#word=king&period=early"])
    word, (x, y, *_) = list(tied_dots(view).items())[3]
    page.locator("canvas").click(position={"x": x, "y": y})
    expect_heading(page, f"“{word}”")
    expect(page.locator("#caption")).to_contain_text("This shows early.")


def test_a_saved_picture_has_a_name_and_a_title_and_is_sharp(visit, demo):
    page = visit(demo, "#word=king", viewport=PHONE)
    page.evaluate(WATCH)
    name, content = saved(page, "Save picture")
    assert name == "neighbours-king.png" and Image.open(io.BytesIO(content)).width == 2400
    assert {"Nearest to “king”", "king"} < set(dict(page.evaluate("seen.texts")))


@only_chromium
@pytest.mark.parametrize(("scheme", "is_light"), [("light", True), ("dark", False)])
def test_light_and_dark(visit, demo, scheme, is_light):
    page = visit(demo, "#from=man&to=woman", viewport=PHONE, color_scheme=scheme)
    image = Image.open(io.BytesIO(saved(page, "Save picture")[1]))
    assert (np.mean(image.convert("L")) > 128) == is_light and np.std(image.convert("L")) > 5


def test_a_click_on_stacked_dots_zooms_in_and_opens_none(visit, path, words):
    page, word = visit(path), words.words[0]
    (view,) = views(page, [address(word=word, map="", at="0_0_1")])
    dots = [dot[:2] for dot in view["dots"] if dot[2] == 4]
    x, y = next(a for a, b in itertools.combinations(dots, 2) if math.dist(a, b) < 4)
    frame = page.locator("canvas").bounding_box()
    page.mouse.click(frame["x"] + x, frame["y"] + y)
    page.wait_for_function("() => location.hash.endsWith('_6.00')")
    expect_heading(page, f"“{word}”")


def test_a_clusters_picture_names_its_most_typical_words(visit, path):
    for view in views(visit(path), [address(clusters=n) for n in range(1, 6)]):
        assert {row[0] for row in view["listed"][:6]} <= set(tied_dots(view))
